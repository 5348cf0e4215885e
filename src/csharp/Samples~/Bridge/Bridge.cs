using System;
using Pathbake;

public static class Bridge
{
    // pathbake bake maps/town.map -o town.pbt
    public static void Cross()
    {
        using var table = Table.Open("town.pbt"); // or Table.Load(bytes)
        using var town = new LiveMap(table);
        using var searcher = town.CreateSearcher();
        int from = town.Layout.Site(109, 101), to = town.Layout.Site(118, 101);
        Span<int> turns = stackalloc int[64];
        Console.WriteLine(searcher.FindPath(from, to, turns, PathFlags.Turns).Cost); // 9
        town.Fill(new CellRect(114, 100, 1, 3)); // shuts the south bridge
        Answer answer = searcher.FindPath(from, to, turns, PathFlags.Turns);
        Console.WriteLine($"{answer.Cost}, first to {town.Layout.Cell(turns[1])}");
    }
}
