#nullable disable
using Pathbake;
using UnityEngine;

/// <summary>Walks to a goal, a cell to a unit, and finds a new way when the map changes.</summary>
public sealed class Walker : MonoBehaviour
{
    [Tooltip("From `pathbake bake level.map -o level.bytes`")]
    public TextAsset level;
    public Vector2Int start, goal;
    public float speed = 8;

    /// <summary>Edit this, as with <c>Map.Fill(new CellRect(40, 12, 1, 3))</c>.</summary>
    public LiveMap Map { get; private set; }

    private FlowField _flow;
    private int _site;

    private void OnEnable()
    {
        using var table = Table.Load(level.bytes);
        Map = new LiveMap(table);
        _flow = Map.CreateFlowField(new[] { Map.Layout.Site(goal.x, goal.y) });
        _site = Map.Layout.Site(start.x, start.y);
        transform.position = Place(_site);
    }

    private void Update()
    {
        Vector3 target = Place(_site);
        transform.position =
            Vector3.MoveTowards(transform.position, target, speed * Time.deltaTime);
        int next = _flow.Next(_site);
        if (transform.position == target && next != Layout.NoSite)
            _site = next;
    }

    private void OnDisable()
    {
        _flow?.Dispose();
        Map?.Dispose();
    }

    private Vector3 Place(int site)
    {
        var (x, y, _) = Map.Layout.Cell(site);
        return new Vector3(x, -y, 0); // row 0 is the top
    }
}
