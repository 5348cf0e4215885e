using System;
using System.Linq;
using Pathbake;
using static Assert;

internal static class LiveTests
{
    internal static LiveMap Open(string name)
    {
        using var table = Table.Open($"{name}.pbt");
        return new LiveMap(table);
    }

    private static int[] Path(Searcher searcher, int from, int to, PathFlags flags = PathFlags.None)
    {
        var sites = new int[100];
        return sites[..searcher.FindPath(from, to, sites, flags).Length];
    }

    public static void EachKindOfEditChangesTheAnswers()
    {
        using var live = Open("room");
        using var searcher = live.CreateSearcher();
        var (before, old) = (live.Revision, Path(searcher, 10, 14));
        live.Fill(new CellRect(2, 2));
        True(live.Revision > before);
        Equal(searcher.FindPath(10, 14, default).Outcome, Outcome.NoPath);
        Equal((live.CheckPath(old, PathFlags.None, out double cost), cost), (2, 1));
        Equal((live.IsOpen(11), live.IsOpen(12), live.CellCost(12)),
            (true, false, LiveMap.Blocked));
        Equal((live.LineCost(10, 11), live.LineCost(10, 14)), (1, double.PositiveInfinity));
        Equal(searcher.Nearest(10, 14), 11);
        Equal(searcher.FindPath(10, 14, default, PathFlags.Nearest).Outcome, Outcome.Nearest);
        live.SetLink(11, 13, 0.5);
        Equal((live.LinkCost(11, 13), live.LinkCost(13, 11)), (0.5, double.PositiveInfinity));
        Sites(Path(searcher, 10, 14), 10, 11, 13, 14);
        live.SetLink(11, 13, double.PositiveInfinity);
        live.Patch(new CellRect(2, 1, 2, 2), new double[] { 0, 1, 3, 2 });
        Near(searcher.FindPath(10, 14, default).Cost, 7);
        live.Apply(new[] { new Edit(12, 1), new Edit(0, LiveMap.Water) });
        Near(searcher.FindPath(10, 14, default).Cost, 5);
        Equal(live.CellCost(0), LiveMap.Water);
        live.Restore(new CellRect(0, 0, 5, 3));
        Sites(Path(searcher, 10, 14, PathFlags.Turns), 10, 14);
        Sites(Path(searcher, 0, 4, PathFlags.Smooth), 0, 11, 13, 4);
        var isCut = new bool[2];
        Equal(searcher.WouldCut(new CellRect(2, 2), new[] { new Query(3, 4), new Query(0, 4) },
            isCut), 1);
        Equal((isCut[0], isCut[1]), (false, true));
    }

    public static void AGraphsArcsAreEdited()
    {
        using var live = Open("roads");
        live.Apply(new[] { new Edit(0, 143, 2) });
        Sites(Path(live.CreateSearcher(), 0, 143), 0, 143);
        Throws<ArgumentException>("a graph has no cells", () => live.Fill(new CellRect(0, 0)));
    }

    public static void DoorsAndFloorsComeFromTheTable()
    {
        using var live = Open("keep");
        using var searcher = live.CreateSearcher();
        Layout layout = live.Layout;
        Equal((layout.Width, layout.Height, layout.Floors), (5, 1, 2));
        Equal(layout.Cell(live.Doors["trésor"].Single()), (2, 0, 1));
        double Cost() => searcher.FindPath(layout.Site(4, 0), layout.Site(4, 0, 1), default).Cost;
        Near(Cost(), 11);
        live.SetDoor("trésor", true);
        Equal((live.IsShut("trésor"), Cost()), (true, double.PositiveInfinity));
        live.SetDoor("trésor", false);
        live.Fill(new CellRect(1, 0, floor: 1), 2);
        Near(Cost(), 12);
        Equal(live.CellCost(layout.Site(1, 0)), 1);
        Fails(Status.Argument, "cellar", () => live.SetDoor("cellar", true));
        True(!live.IsShut(new string('é', 500)));
        Throws<ArgumentException>("1 x 3 at 0,0", () => live.Fill(new CellRect(0, 0, 1, 3)));
    }

    public static void AGridWithoutATableFollowsEachRule()
    {
        static double Across(Rules? rules, double[]? costs = null, Query[]? forbidden = null) =>
            new LiveMap(2, 2, costs, rules, forbidden: forbidden).CreateSearcher()
                .FindPath(0, 3, default).Cost;
        Near(Across(null), Math.Sqrt(2));
        Near(Across(new Rules { Moves = Moves.Four }), 2);
        Near(Across(new Rules { Moves = Moves.HexEvenR }), 1);
        Near(Across(new Rules { Diagonal = 1.5 }), 1.5);
        Near(Across(new Rules { Aspect = 2 }), Math.Sqrt(5));
        Near(Across(new Rules(), new double[] { 1, 0, 1, 1 }), 2);
        Near(Across(new Rules { Corners = Corners.One }, new double[] { 1, 0, 1, 1 }),
            Math.Sqrt(2));
        Near(Across(new Rules { StepCost = StepCost.Enter }, new double[] { 1, 9, 9, 3 }),
            Math.Sqrt(18));
        Near(Across(null, forbidden: new[] { new Query(0, 3) }), 2);
        Near(Across(new Rules { AgentSize = 2 }), double.PositiveInfinity);
        using var floors = new LiveMap(1, 1, new double[] { 1, 7 }, floors: 2);
        Equal(floors.CellCost(floors.Layout.Site(0, 0, 1)), 7);
    }

    public static void ASearchSpansCalls()
    {
        using var live = new LiveMap(64, 64);
        using var searcher = live.CreateSearcher();
        live.Fill(new CellRect(30, 0, 1, 60), 50);
        int calls = 1;
        Answer answer;
        while ((answer = searcher.FindPath(0, 63, default, budget: 50)).Outcome ==
               Outcome.OverBudget)
            calls++;
        True(calls > 5 && searcher.Expansions > 250 && searcher.Expansions <= 50 * calls);
        Equal(answer.Cost, searcher.FindPath(0, 63, default).Cost);
    }

    public static void AFlowFieldIsRepairedAndAimed()
    {
        using var live = Open("room");
        using var flow = live.CreateFlowField(new[] { 14 });
        Equal((flow.Next(10), flow.Cost(10), flow.Next(14)), (11, 4, 14));
        live.Fill(new CellRect(2, 2));
        Equal((flow.Next(10), flow.Cost(10)), (Layout.NoSite, double.PositiveInfinity));
        flow.Aim(new[] { 14, 0 });
        var (next, costs, units) = (new int[15], new double[15], new[] { 10, 2, 13, -7 });
        flow.Read(next, costs);
        Equal((next[10], costs[10]), (5, 2));
        flow.Next(units, units);
        Sites(units, 5, Layout.NoSite, 14, Layout.NoSite);
    }

    public static void BadInputIsAnErrorThatChangesNothing()
    {
        using var live = new LiveMap(3, 3, rules: new Rules { Moves = Moves.Four });
        using var searcher = live.CreateSearcher();
        uint revision = live.Revision;
        Fails(Status.Argument, "negative", () => live.Fill(new CellRect(0, 0), -1));
        Fails(Status.Argument, "smoothing",
            () => searcher.FindPath(0, 1, default, PathFlags.Smooth));
        Fails(Status.Argument, "outside the map", () => live.CreateFlowField(new[] { 9 }));
        Fails(Status.Argument, "", () => new LiveMap(2, 2, rules: new Rules { Moves = (Moves)99 }));
        Throws<ArgumentException>("3 x 3 cells",
            () => live.Restore(new CellRect(2, 0, int.MaxValue)));
        Throws<ArgumentException>("must have 1",
            () => live.Patch(new CellRect(0, 0), new double[2]));
        Throws<ArgumentException>("must have 4", () => new LiveMap(2, 2, new double[3]));
        Throws<ArgumentException>("can't have", () => new LiveMap(1 << 16, 1 << 16, new double[3]));
        Throws<ArgumentException>("must have 9",
            () => live.CreateFlowField(default).Read(new int[8]));
        Throws<ArgumentException>("must have 2",
            () => searcher.WouldCut(new CellRect(0, 0), new Query[2], new bool[1]));
        Equal((live.Revision, searcher.FindPath(0, 2, default).Cost), (revision, 2));
    }
}
