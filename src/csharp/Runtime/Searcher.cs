#nullable enable
using System;
using static Pathbake.Native;

namespace Pathbake
{
    /// <summary>Finds paths on a <see cref="LiveMap"/>, without garbage. Threads that share one
    /// take turns.</summary>
    public sealed unsafe class Searcher : IDisposable
    {
        private readonly Handle _handle;
        private readonly Layout _layout;

        internal Searcher(Handle handle, Layout layout) => (_handle, _layout) = (handle, layout);

        /// <summary>The sites that it has expanded. An answer from the table takes none.</summary>
        public long Expansions
        {
            get
            {
                lock (_handle)
                {
                    using var searcher = _handle.Read();
                    return pb_live_expansions(searcher);
                }
            }
        }

        /// <summary>Writes as many sites of a shortest path as fit.</summary>
        /// <remarks>A <paramref name="budget"/> other than 0 limits the sites that this call
        /// expands. After <see cref="Outcome.OverBudget"/>, call again with the same ends and flags
        /// to go on. An edit, or another query, makes the search start again.</remarks>
        public Answer FindPath(int from, int to, Span<int> sites, PathFlags flags = PathFlags.None,
            int budget = 0)
        {
            if (budget < 0)
                throw new ArgumentOutOfRangeException(nameof(budget), budget, "it is negative");
            lock (_handle)
            {
                using var searcher = _handle.Read();
                Answer answer;
                pb_error error;
                fixed (int* first = sites)
                    Check(pb_live_path(searcher, from, to, flags, budget, first,
                        (nuint)sites.Length, &answer, &error), &error);
                return answer;
            }
        }

        /// <inheritdoc cref="Table.Nearest"/>
        public int Nearest(int from, int to)
        {
            lock (_handle)
            {
                using var searcher = _handle.Read();
                int nearest;
                pb_error error;
                Check(pb_live_nearest(searcher, from, to, &nearest, &error), &error);
                return nearest;
            }
        }

        /// <summary>How many trips have a path now, and would have none if the area were blocked.
        /// <paramref name="isCut"/>, unless it is empty, is told which.</summary>
        public int WouldCut(CellRect area, ReadOnlySpan<Query> trips, Span<bool> isCut = default)
        {
            if (!isCut.IsEmpty)
                CheckLength(isCut.Length, trips.Length, nameof(isCut));
            lock (_handle)
            {
                using var searcher = _handle.Read();
                nuint cut;
                pb_error error;
                fixed (Query* first = trips)
                fixed (bool* marks = isCut)
                    Check(pb_live_would_cut(searcher, area.X, _layout.TopRow(area), area.Width,
                        area.Height, first, (nuint)trips.Length, (byte*)marks, &cut, &error),
                        &error);
                return (int)cut;
            }
        }

        /// <summary>Frees it.</summary>
        public void Dispose() => _handle.Dispose();
    }
}
