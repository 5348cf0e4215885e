#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Threading;
using static Pathbake.Native;

namespace Pathbake
{
    /// <summary>A map that is edited in place, and always answers exactly. Any thread may use it:
    /// queries run side by side, and an edit waits for them. An edit that fails changes nothing.
    /// </summary>
    public sealed unsafe class LiveMap : IDisposable
    {
        /// <summary>The cost of a wall. 0 and NaN block a cell too.</summary>
        public const double Blocked = double.PositiveInfinity;

        /// <summary>In place of a cell's cost: water, which costs 1 and joins only water.</summary>
        public const double Water = -1e-300;

        private readonly Handle _handle;

        /// <summary>Starts as a table's map, and uses the table wherever the edits allow.</summary>
        public LiveMap(Table table)
        {
            if (table == null)
                throw new ArgumentNullException(nameof(table));
            using var baked = table.Handle.Hold();
            IntPtr live;
            pb_error error;
            Check(pb_live_from_table(baked, null, &live, &error), &error);
            (_handle, Layout, Doors) = Adopt(live, table.Handle);
        }

        /// <summary>Makes a grid that has no table.</summary>
        /// <param name="width">Its columns.</param>
        /// <param name="height">The rows of one floor.</param>
        /// <param name="costs">Row by row, and floor by floor; or empty for 1 everywhere.</param>
        /// <param name="rules">How the agent moves.</param>
        /// <param name="floors">Only links join one to another.</param>
        /// <param name="forbidden">Steps between neighbours that can't be taken that way.</param>
        public LiveMap(int width, int height, ReadOnlySpan<double> costs = default,
            Rules? rules = null, int floors = 1, ReadOnlySpan<Query> forbidden = default)
        {
            if (width < 1 || height < 1 || floors < 1 || (double)width * height * floors > 1 << 30)
                throw new ArgumentException(
                    $"a grid can't have {width} x {height} x {floors} cells");
            if (!costs.IsEmpty)
                CheckLength(costs.Length, width * height * floors, nameof(costs));
            pb_live_options options;
            pb_live_options_default(&options, (nuint)sizeof(pb_live_options));
            rules?.CopyTo(ref options.rules);
            options.floors = floors > 1 ? (uint)floors : 0;
            IntPtr live;
            pb_error error;
            fixed (double* cells = costs)
            fixed (Query* moves = forbidden)
            {
                options.forbidden = moves;
                options.forbidden_count = (nuint)forbidden.Length;
                Check(pb_live_from_costs(width, height, cells, &options, &live, &error), &error);
            }
            (_handle, Layout, Doors) = Adopt(live, null);
        }

        private static (Handle, Layout, IReadOnlyDictionary<string, IReadOnlyList<int>>) Adopt(
            IntPtr live, Handle? table)
        {
            var handle = new Handle(nameof(LiveMap), live, pb_live_destroy, table,
                new ReaderWriterLockSlim());
            var doors = new Dictionary<string, IReadOnlyList<int>>();
            pb_door* door;
            for (nuint i = 0; (door = pb_live_door(live, i)) != null; i++)
                doors[Marshal.PtrToStringUTF8(door->name)!] =
                    new Span<int>(door->cells, (int)door->cell_count).ToArray();
            return (handle, new Layout(pb_live_layout(live), handle), doors);
        }

        /// <summary>How its places are numbered.</summary>
        public Layout Layout { get; }

        /// <summary>The cells of each door that was baked into the table, by name.</summary>
        public IReadOnlyDictionary<string, IReadOnlyList<int>> Doors { get; }

        /// <summary>Rises with each edit that changes something. A path that was found at this
        /// revision needs no check.</summary>
        public uint Revision
        {
            get
            {
                using var live = _handle.Read();
                return pb_live_revision(live);
            }
        }

        /// <summary>Blocks or reprices a rectangle.</summary>
        public void Fill(CellRect area, double cost = Blocked)
        {
            using var live = _handle.Write();
            pb_error error;
            Check(pb_live_fill(live, area.X, Layout.TopRow(area), area.Width, area.Height, cost,
                &error), &error);
        }

        /// <summary>Gives the cells of a rectangle these costs, row by row.</summary>
        public void Patch(CellRect area, ReadOnlySpan<double> costs)
        {
            int row = Layout.TopRow(area);
            CheckLength(costs.Length, area.Width * area.Height, nameof(costs));
            using var live = _handle.Write();
            pb_error error;
            fixed (double* cells = costs)
                Check(pb_live_patch(live, area.X, row, area.Width, area.Height, cells, &error),
                    &error);
        }

        /// <summary>Gives the cells of a rectangle the costs that they started with.</summary>
        public void Restore(CellRect area)
        {
            using var live = _handle.Write();
            pb_error error;
            Check(pb_live_restore(live, area.X, Layout.TopRow(area), area.Width, area.Height,
                &error), &error);
        }

        /// <summary>Changes scattered cells, or a graph's arcs, as one edit.</summary>
        public void Apply(ReadOnlySpan<Edit> edits)
        {
            using var live = _handle.Write();
            pb_error error;
            fixed (Edit* first = edits)
                Check(pb_live_edit(live, first, (nuint)edits.Length, &error), &error);
        }

        /// <summary>Adds or reprices a one-way link or arc. Infinity switches it off.</summary>
        public void SetLink(int from, int to, double cost)
        {
            using var live = _handle.Write();
            pb_error error;
            Check(pb_live_set_link(live, from, to, cost, &error), &error);
        }

        /// <summary>Shuts or opens one of the <see cref="Doors"/>.</summary>
        public void SetDoor(string name, bool shut)
        {
            using var live = _handle.Write();
            pb_error error;
            fixed (byte* text = Text(name, nameof(name), stackalloc byte[UsualName]))
                Check(pb_live_set_door(live, text, shut ? (byte)1 : (byte)0, &error), &error);
        }

        /// <summary>Whether there is a door of this name, and it is shut.</summary>
        public bool IsShut(string name)
        {
            using var live = _handle.Read();
            fixed (byte* text = Text(name, nameof(name), stackalloc byte[UsualName]))
                return pb_live_door_is_shut(live, text) != 0;
        }

        /// <summary>A cell's own cost, or <see cref="Water"/>; infinite if it is blocked.</summary>
        public double CellCost(int site)
        {
            using var live = _handle.Read();
            return pb_live_cell_cost(live, site);
        }

        /// <summary>Infinite if there is no such link, or it is switched off.</summary>
        public double LinkCost(int from, int to)
        {
            using var live = _handle.Read();
            return pb_live_link_cost(live, from, to);
        }

        /// <summary>Whether the agent can stand there.</summary>
        public bool IsOpen(int site)
        {
            using var live = _handle.Read();
            return pb_live_is_open(live, site) != 0;
        }

        /// <inheritdoc cref="Table.LineCost"/>
        public double LineCost(int from, int to)
        {
            using var live = _handle.Read();
            return pb_live_line_cost(live, from, to);
        }

        /// <summary>How many of a path's sites, from the first on, can still be walked. The flags
        /// are those that it was asked for with.</summary>
        public int CheckPath(ReadOnlySpan<int> path, PathFlags flags = PathFlags.None) =>
            CheckPath(path, flags, out _);

        /// <summary>Also tells what that part now costs.</summary>
        public int CheckPath(ReadOnlySpan<int> path, PathFlags flags, out double cost)
        {
            using var live = _handle.Read();
            fixed (int* first = path)
            fixed (double* sum = &cost)
                return (int)pb_live_check_path(live, first, (nuint)path.Length, flags, sum);
        }

        /// <summary>Makes what finds paths. Give each thread its own.</summary>
        public Searcher CreateSearcher()
        {
            using var parent = _handle.Hold();
            using var live = _handle.Read();
            IntPtr searcher;
            pb_error error;
            Check(pb_live_searcher_create(live, &searcher, &error), &error);
            return new Searcher(
                new Handle(nameof(Searcher), searcher, pb_live_searcher_destroy, _handle), Layout);
        }

        /// <summary>Makes a field that leads every site to the nearest of the goals. Each edit
        /// repairs it, so dispose of one that is no longer needed.</summary>
        public FlowField CreateFlowField(ReadOnlySpan<int> goals)
        {
            using var parent = _handle.Hold();
            using var live = _handle.Write();
            IntPtr flow;
            pb_error error;
            fixed (int* first = goals)
                Check(pb_live_flow_create(live, first, (nuint)goals.Length, &flow, &error), &error);
            return new FlowField(
                new Handle(nameof(FlowField), flow, pb_live_flow_destroy, _handle), Layout);
        }

        /// <summary>Frees it, once its searchers and flow fields are disposed too.</summary>
        public void Dispose() => _handle.Dispose();
    }
}
