// As calls.c.
using System;
using System.Diagnostics;
using System.IO;
using System.Runtime.InteropServices;
using Pathbake;

Query[] queries = MemoryMarshal.Cast<byte, Query>(File.ReadAllBytes(args[1]).AsSpan()).ToArray();
var (sites, costs) = (new int[1024], new double[queries.Length]);
using var table = Table.Open(args[0]);
using var live = new LiveMap(table);
using var searcher = live.CreateSearcher();
live.Fill(new CellRect(114, 100, 1, 3));
using var flow = live.CreateFlowField(new[] { queries[0].To });

void Time(string name, Action round)
{
    long least = long.MaxValue;
    for (int i = 0; i < 40; i++)
    {
        long start = Stopwatch.GetTimestamp();
        round();
        least = Math.Min(least, Stopwatch.GetTimestamp() - start);
    }
    Console.WriteLine($"{name} {(double)least / Stopwatch.Frequency / queries.Length}");
}

Time("flow", () => { foreach (Query q in queries) flow.Next(q.From); });
Time("next", () => { foreach (Query q in queries) table.Next(q.From, q.To); });
Time("cost", () => { foreach (Query q in queries) table.Cost(q.From, q.To); });
Time("costs", () => table.Costs(queries, costs));
Time("turns", () => { foreach (Query q in queries) table.FindTurns(q.From, q.To, sites); });
Time("path", () => { foreach (Query q in queries) table.FindPath(q.From, q.To, sites); });
Time("live", () => { foreach (Query q in queries) searcher.FindPath(q.From, q.To, sites); });
