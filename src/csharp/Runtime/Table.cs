#nullable enable
using System;
using System.Runtime.InteropServices;
using static Pathbake.Native;

namespace Pathbake
{
    /// <summary>A table from <c>pathbake bake</c>. It never changes, so any number of threads may
    /// query it at once. No query allocates.</summary>
    public sealed unsafe class Table : IDisposable
    {
        internal readonly Handle Handle;

        /// <summary>Reads and checks a file.</summary>
        public static Table Open(string path) => new Table(Text(path, nameof(path), default), true);

        /// <summary>Copies and checks a file's bytes, such as those of an asset.</summary>
        public static Table Load(ReadOnlySpan<byte> bytes) => new Table(bytes, false);

        private Table(ReadOnlySpan<byte> bytes, bool isPath)
        {
            // One block holds the table and, at the start of a cache line, the bytes that it reads.
            IntPtr table = Marshal.AllocHGlobal((nint)sizeof(pb_table) + 63 + bytes.Length);
            var copy = (byte*)(((nuint)(nint)table + (nuint)sizeof(pb_table) + 63) & ~(nuint)63);
            bytes.CopyTo(new Span<byte>(copy, bytes.Length));
            pb_error error;
            try
            {
                Check(isPath ? pb_table_open(table, copy, 0, &error)
                             : pb_table_open_memory(table, copy, (nuint)bytes.Length, 0, &error),
                      &error);
            }
            catch
            {
                Marshal.FreeHGlobal(table);
                throw;
            }
            Handle = new Handle(nameof(Table), table, Close);
            Layout = new Layout(pb_table_layout(table), Handle);
        }

        private static void Close(IntPtr table)
        {
            pb_table_close(table);
            Marshal.FreeHGlobal(table);
        }

        /// <summary>How its places are numbered.</summary>
        public Layout Layout { get; }

        /// <summary>Whether there is a path, or why not, without walking it.</summary>
        public Outcome Reach(int from, int to)
        {
            using var table = Handle.Hold();
            return pb_table_reach(table, from, to);
        }

        /// <summary>The site after <paramref name="from"/> on a shortest path: the goal itself on
        /// arrival, and <see cref="Layout.NoSite"/> without a path.</summary>
        public int Next(int from, int to)
        {
            using var table = Handle.Hold();
            int next;
            pb_table_next(table, from, to, &next);
            return next;
        }

        /// <summary>Writes as many sites of a shortest path as fit.</summary>
        public Answer FindPath(int from, int to, Span<int> sites)
        {
            using var table = Handle.Hold();
            fixed (int* first = sites)
                return pb_table_path(table, from, to, first, (nuint)sites.Length);
        }

        /// <summary>As <see cref="FindPath"/>, with only its ends and turning points.</summary>
        public Answer FindTurns(int from, int to, Span<int> sites)
        {
            using var table = Handle.Hold();
            fixed (int* first = sites)
                return pb_table_turns(table, from, to, first, (nuint)sites.Length);
        }

        /// <summary>As <see cref="FindPath"/> for each query, and faster. Path i starts at
        /// <c>sites[i * capacity]</c>.</summary>
        public void FindPaths(ReadOnlySpan<Query> queries, Span<Answer> answers, Span<int> sites,
            int capacity)
        {
            if (capacity < 0)
                throw new ArgumentOutOfRangeException(nameof(capacity), capacity, "it is negative");
            CheckLength(answers.Length, queries.Length, nameof(answers));
            CheckLength(sites.Length, (long)queries.Length * capacity, nameof(sites));
            using var table = Handle.Hold();
            fixed (Query* asked = queries)
            fixed (Answer* answered = answers)
            fixed (int* first = sites)
                pb_table_paths(table, asked, (nuint)queries.Length, answered, first,
                    (nuint)capacity);
        }

        /// <summary>The cost of a shortest path, or infinity.</summary>
        public double Cost(int from, int to)
        {
            using var table = Handle.Hold();
            return pb_table_cost(table, from, to);
        }

        /// <summary>As <see cref="Cost"/> for each query, and faster.</summary>
        public void Costs(ReadOnlySpan<Query> queries, Span<double> costs)
        {
            CheckLength(costs.Length, queries.Length, nameof(costs));
            using var table = Handle.Hold();
            fixed (Query* asked = queries)
            fixed (double* found = costs)
                pb_table_costs(table, asked, (nuint)queries.Length, found);
        }

        /// <summary>The costs from many sites to one.</summary>
        public void Costs(ReadOnlySpan<int> from, int to, Span<double> costs)
        {
            CheckLength(costs.Length, from.Length, nameof(costs));
            using var table = Handle.Hold();
            fixed (int* starts = from)
            fixed (double* found = costs)
                pb_table_costs_to(table, starts, (nuint)from.Length, to, found);
        }

        /// <summary>Line of sight: the cost of the straight line between two cells, or infinity if
        /// the agent can't follow it.</summary>
        public double LineCost(int from, int to)
        {
            using var table = Handle.Hold();
            return pb_table_line_cost(table, from, to);
        }

        /// <summary>Pulls a path straight, in place, and shortens the span to it. Returns its new
        /// cost; or infinity, with no change, if it can't be walked or the grid lacks 8 moves.
        /// </summary>
        public double Smooth(ref Span<int> path)
        {
            using var table = Handle.Hold();
            int length = path.Length;
            double cost;
            fixed (int* first = path)
                cost = pb_table_smooth(table, first, &length);
            path = path.Slice(0, length);
            return cost;
        }

        /// <summary>The site nearest to <paramref name="to"/> that <paramref name="from"/> reaches,
        /// or <see cref="Layout.NoSite"/>.</summary>
        public int Nearest(int from, int to)
        {
            using var table = Handle.Hold();
            return pb_table_nearest(table, from, to);
        }

        /// <summary>Puts a cursor at the start of a shortest path.</summary>
        public Outcome Start(out PathCursor cursor, int from, int to)
        {
            using var table = Handle.Hold();
            cursor = default;
            fixed (PathCursor* started = &cursor)
                return pb_cursor_start(started, table, from, to);
        }

        /// <summary>Takes a step, and returns the site that it reaches: last of all the goal, and
        /// then <see cref="Layout.NoSite"/>.</summary>
        public int Step(ref PathCursor cursor)
        {
            using var table = Handle.Hold();
            fixed (PathCursor* moved = &cursor)
                return pb_cursor_next(moved, table);
        }

        /// <summary>Takes a step with each cursor.</summary>
        public void Step(Span<PathCursor> cursors, Span<int> sites)
        {
            CheckLength(sites.Length, cursors.Length, nameof(sites));
            using var table = Handle.Hold();
            fixed (PathCursor* moved = cursors)
            fixed (int* reached = sites)
                pb_cursors_next(moved, (nuint)cursors.Length, table, reached);
        }

        /// <summary>Frees it, once its live maps are disposed too.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
