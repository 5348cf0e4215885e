// Garbage, disposal, finalizers and threads.
using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Pathbake;
using static Assert;

internal static class MemoryTests
{
    public static void QueriesAndEditsMakeNoGarbage()
    {
        using var table = Table.Open("town.pbt");
        using var live = new LiveMap(table);
        using var keep = LiveTests.Open("keep");
        using var searcher = live.CreateSearcher();
        int from = table.Layout.Site(109, 101), to = table.Layout.Site(118, 101);
        using var flow = live.CreateFlowField(new[] { to });
        double Frame()
        {
            Span<int> sites = stackalloc int[400], one = stackalloc int[] { from };
            Span<Query> trips = stackalloc Query[] { new Query(from, to) };
            Span<double> costs = stackalloc double[1];
            var bridge = new CellRect(114, 100, 1, 3);
            table.FindPaths(trips, stackalloc Answer[1], sites, sites.Length);
            table.Costs(trips, costs);
            table.Costs(one, to, costs);
            table.Start(out PathCursor cursor, from, to);
            table.Step(stackalloc PathCursor[] { cursor }, one);
            Span<int> path = sites[..table.FindPath(from, to, sites).Length];
            double sum = table.Smooth(ref path) + table.FindTurns(from, to, sites).Cost +
                table.Cost(from, to) + table.Next(from, to) + table.Step(ref cursor) +
                table.LineCost(from, to) + table.Nearest(from, to) + (int)table.Reach(from, to) +
                searcher.WouldCut(bridge, trips);
            live.Fill(bridge);
            keep.SetDoor("trésor", !keep.IsShut("trésor"));
            flow.Next(one, one);
            sum += searcher.FindPath(from, to, sites, PathFlags.Smooth).Cost + flow.Next(from) +
                searcher.Nearest(from, to) + live.CheckPath(path) + live.CellCost(from) +
                live.LineCost(from, from) + flow.Cost(from) + live.Layout.Cell(from).X;
            live.Restore(bridge);
            return sum;
        }
        double first = Frame();
        long before = GC.GetAllocatedBytesForCurrentThread();
        bool same = true;
        for (int i = 0; i < 20; i++)
            same &= Frame() == first;
        Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
        True(same && double.IsFinite(first));
    }

    public static void ObjectsAreDisposedInAnyOrderAndThenRefuseCalls()
    {
        for (int shuffle = 0; shuffle < 4 * 3 * 2; shuffle++)
        {
            var table = Table.Open("room.pbt");
            var live = new LiveMap(table);
            var (searcher, flow) = (live.CreateSearcher(), live.CreateFlowField(new[] { 14 }));
            var users = new (IDisposable Owner, Func<double> Use)[]
            {
                (table, () => table.Cost(10, 14)), (live, () => live.LineCost(10, 14)),
                (searcher, () => searcher.FindPath(10, 14, default).Cost),
                (flow, () => flow.Cost(10)),
            }.ToList();
            for (int rest = shuffle; users.Count > 0;)
            {
                rest = Math.DivRem(rest, users.Count, out int index);
                var (owner, use) = users[index];
                users.RemoveAt(index);
                owner.Dispose();
                owner.Dispose();
                using var squatter = Table.Open("room.pbt"); // takes over any memory that was freed
                Throws<ObjectDisposedException>(owner.GetType().Name, () => use());
                users.ForEach(other => Equal(other.Use(), 4));
            }
            Throws<ObjectDisposedException>("Table", () => new LiveMap(table));
            Throws<ObjectDisposedException>("LiveMap", () => live.CreateSearcher());
        }
    }

    public static void ThreadsQueryThroughEditsFinalizersAndDisposal()
    {
        var live = LiveTests.Open("town");
        int from = live.Layout.Site(109, 101), to = live.Layout.Site(118, 101);
        var (shared, bridge) = (live.CreateSearcher(), new CellRect(114, 100, 1, 3));
        live.Fill(bridge);
        double detour = shared.FindPath(from, to, default).Cost;
        var searchers = new[] { shared, shared, live.CreateSearcher() };
        using var asked = new AutoResetEvent(false);
        Task[] threads = searchers.Select(searcher => Task.Factory.StartNew(() =>
            Throws<ObjectDisposedException>("Searcher", () =>
            {
                for (; ; asked.Set(), Thread.Sleep(1))
                {
                    double cost = searcher.FindPath(from, to, default).Cost;
                    True(cost == detour || Math.Abs(cost - 9) < 1e-4, $"the cost is {cost}");
                }
            }), TaskCreationOptions.LongRunning)).ToArray();
        for (int i = 0; i < 40 && asked.WaitOne(60_000); i++)
        {
            live.CreateFlowField(new[] { to }); // for the finalizer
            live.Restore(bridge);
            GC.Collect();
            live.Fill(bridge);
        }
        live.Dispose();
        Array.ForEach(searchers, searcher => searcher.Dispose());
        Task.WaitAll(threads);
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }
}
