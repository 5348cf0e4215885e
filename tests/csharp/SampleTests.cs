// As much of Unity as the Walker sample uses, so that it is compiled and run.
using System;
using System.IO;
using System.Reflection;
using Pathbake;
using UnityEngine;
using static Assert;

namespace UnityEngine
{
    public class MonoBehaviour { public readonly Transform transform = new Transform(); }
    public class Transform { public Vector3 position = new Vector3(0, 0, 0); }
    public class TextAsset { public byte[] bytes = Array.Empty<byte>(); }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public static class Time { public const float deltaTime = 1; }
    public struct Vector2Int { public int x, y; }

    public record Vector3(float x, float y, float z)
    {
        public static Vector3 MoveTowards(Vector3 from, Vector3 to, float most) => to;
    }
}

internal static class SampleTests
{
    public static void TheWalkerWaitsAtAWallAndThenArrives()
    {
        var walker = new Walker
        {
            level = new TextAsset { bytes = File.ReadAllBytes("room.pbt") },
            goal = new Vector2Int { x = 4, y = 1 },
        };
        void Send(string message, int times = 1)
        {
            for (int i = 0; i < times; i++)
                typeof(Walker).GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance)!
                    .Invoke(walker, null);
        }
        Send("OnEnable");
        walker.Map.Fill(new CellRect(2, 2));
        Send("Update", 10);
        Equal(walker.transform.position, new Vector3(0, 0, 0));
        walker.Map.Restore(new CellRect(2, 2));
        Send("Update", 10);
        Equal(walker.transform.position, new Vector3(4, -1, 0));
        Send("OnDisable");
    }
}
