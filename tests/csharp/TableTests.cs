using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using Pathbake;
using static Assert;

internal static class TableTests
{
    public static void TheLibraryHasEveryCall() =>
        Marshal.PrelinkAll(typeof(Table).Assembly.GetType("Pathbake.Native")!);

    public static void EveryKindOfQueryGivesTheKnownLengths()
    {
        foreach (string name in new[] { "marsh", "islands", "roads" })
        {
            using var table = Table.Open($"{name}.pbt");
            string[][] rows = File.ReadLines($"{name}-queries.csv").Skip(1)
                .Select(line => line.Split(',')).ToArray();
            Equal(rows.Length, 100);
            int Site(string[] row, int end) => table.Layout.IsGrid
                ? table.Layout.Site(int.Parse(row[2 * end]), int.Parse(row[2 * end + 1]))
                : table.Layout.NodeSite(int.Parse(row[end]));
            CheckLengths(table, rows.Select(row => new Query(Site(row, 0), Site(row, 1))).ToArray(),
                rows.Select(row => row[^1] == "inf" ? double.PositiveInfinity
                    : double.Parse(row[^1], CultureInfo.InvariantCulture)).ToArray());
        }
    }

    private static void CheckLengths(Table table, Query[] queries, double[] lengths)
    {
        const int Most = 200;
        using var live = new LiveMap(table);
        int count = queries.Length;
        var (costs, costsTo, answers) = (new double[count], new double[count], new Answer[count]);
        var (path, paths, cursors) = (new int[Most], new int[count * Most], new PathCursor[count]);
        int[] places = queries.Select(query => query.From).ToArray();
        table.Costs(queries, costs);
        table.FindPaths(queries, answers, paths, Most);
        for (int i = 0; i < count; i++)
        {
            var (from, to) = (queries[i].From, queries[i].To);
            table.Costs(places, to, costsTo);
            Answer turns = table.FindTurns(from, to, path);
            live.CheckPath(path.AsSpan(0, turns.Length), PathFlags.Turns, out double walked);
            Answer answer = table.FindPath(from, to, path);
            foreach (double cost in new[] { answer.Cost, turns.Cost, answers[i].Cost, costs[i],
                         costsTo[i], table.Cost(from, to), answer.HasPath ? walked : answer.Cost })
                Near(cost, lengths[i]);
            Equal(table.Reach(from, to), answer.HasPath ? Outcome.Found : Outcome.NoPath);
            Equal(table.Start(out cursors[i], from, to), answer.Outcome);
            Sites(paths.AsSpan(i * Most, answers[i].Length), path[..answer.Length]);
            if (answer.Length > 1)
                Equal(table.Next(from, to), path[1]);
        }
        for (int step = 1; step < Most; step++)
        {
            table.Step(cursors, places);
            for (int i = 0; i < count; i++)
                Equal(places[i], step < answers[i].Length ? paths[i * Most + step] : Layout.NoSite);
        }
    }

    public static void APathRoundTheWallInEachForm()
    {
        byte[] file = File.ReadAllBytes("room.pbt");
        using var table = Table.Load(file);
        Array.Clear(file, 0, file.Length); // the table has its own copy
        Equal((table.Layout.Sites, table.Layout.Cell(13)), (15, (3, 2, 0)));
        Span<int> path = new int[15];
        path = path[..table.FindPath(0, 4, path).Length];
        Near(table.Smooth(ref path), 2 + 2 * Math.Sqrt(5));
        Sites(path, 0, 11, 13, 4);
        Equal((table.LineCost(10, 14), table.LineCost(0, 4)), (4, double.PositiveInfinity));
        Equal(table.Nearest(0, 2), 1);
        PathCursor cursor = default;
        Equal(table.Step(ref cursor), Layout.NoSite);
        table.Start(out cursor, 10, 12);
        Equal((table.Step(ref cursor), table.Step(ref cursor), table.Step(ref cursor)),
            (11, 12, -1));
    }

    public static void AGraphsNodesKeepTheirIdsAndNames()
    {
        using var named = LiveTests.Open("names");
        Equal(named.Layout.NodeName(named.Layout.NodeSite("Malmö")), "Malmö");
        var table = Table.Open("ids.pbt");
        Layout layout = table.Layout;
        Equal(layout.NodeId(layout.NodeSite((1L << 53) + 1)), (1L << 53) + 1);
        Equal((layout.NodeSite(0), layout.NodeName(0)), (Layout.NoSite, null));
        table.Dispose();
        Throws<ObjectDisposedException>("Table", () => layout.NodeSite(77));
    }

    public static void APlaceMayHaveAHeadingOrAny()
    {
        using var table = Table.Open("turning.pbt");
        double From(int heading) => table.Cost(table.Layout.Site(0, 2, heading),
            table.Layout.Site(4, 2, Layout.AnyHeading));
        Equal((From(Layout.AnyHeading), From(0), From(1)), (4, 4, 5));
        Equal(Table.Open("room.pbt").Layout.Site(0, 0, Layout.AnyHeading), Layout.NoSite);
    }

    public static void APathIsCutToItsSpan()
    {
        using var table = Table.Open("room.pbt");
        var sites = new int[3];
        Equal(table.FindPath(10, 14, sites.AsSpan(0, 2)).Length, 5);
        Sites(sites, 10, 11, 0);
        Equal(table.FindPath(10, 14, default).Cost, 4);
    }

    public static void AQueryWithoutAPathSaysWhy()
    {
        using var table = Table.Open("room.pbt");
        Equal(table.FindPath(0, 2, default).Outcome, Outcome.GoalBlocked);
        Equal(table.Reach(2, 0), Outcome.StartBlocked);
        Equal(table.Reach(0, table.Layout.Site(5, 0)), Outcome.OutOfBounds);
        Equal(table.Next(int.MinValue, int.MaxValue), Layout.NoSite);
    }

    public static void BadFilesAndSpansAreErrors()
    {
        byte[] file = File.ReadAllBytes("room.pbt");
        Fails(Status.Path, "absént.pbt: cannot open", () => Table.Open("absént.pbt"));
        Fails(Status.Format, "room.map", () => Table.Open("room.map"));
        Fails(Status.Damaged, "truncated", () => Table.Load(file.AsSpan(0, file.Length - 9)));
        for (int at = 0; at < file.Length; at++)
        {
            Throws<PathbakeException>("", () => Table.Load(file.AsSpan(0, at)));
            file[at] ^= 0xFF;
            Throws<PathbakeException>("", () => Table.Load(file));
            file[at] ^= 0xFF;
        }
        Throws<ArgumentException>("NUL", () => Table.Open("room.pbt\0.map"));
        using var table = Table.Load(file);
        Throws<ArgumentException>("must have 2", () => table.Costs(new Query[2], new double[1]));
        Throws<ArgumentException>("must have 2", () => table.Step(new PathCursor[2], new int[1]));
        Throws<ArgumentException>("must have 8",
            () => table.FindPaths(new Query[2], new Answer[2], new int[7], 4));
        Throws<ArgumentOutOfRangeException>("not a cell", () => table.Layout.Cell(Layout.NoSite));
    }
}
