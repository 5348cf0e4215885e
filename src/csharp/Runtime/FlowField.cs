#nullable enable
using System;
using static Pathbake.Native;

namespace Pathbake
{
    /// <summary>Leads every site of a <see cref="LiveMap"/> to the nearest of its goals, and is
    /// repaired by each edit.</summary>
    public sealed unsafe class FlowField : IDisposable
    {
        private readonly Handle _handle;
        private readonly Layout _layout;

        internal FlowField(Handle handle, Layout layout) => (_handle, _layout) = (handle, layout);

        /// <summary>Gives it other goals.</summary>
        public void Aim(ReadOnlySpan<int> goals)
        {
            using var flow = _handle.Write();
            pb_error error;
            fixed (int* first = goals)
                Check(pb_live_flow_aim(flow, first, (nuint)goals.Length, &error), &error);
        }

        /// <summary>The next site on the way: the site itself at a goal, and
        /// <see cref="Layout.NoSite"/> if there is no way.</summary>
        public int Next(int site)
        {
            using var flow = _handle.Read();
            return pb_live_flow_next(flow, site);
        }

        /// <summary>The same for many sites, and faster. The spans may be one.</summary>
        public void Next(ReadOnlySpan<int> sites, Span<int> next)
        {
            CheckLength(next.Length, sites.Length, nameof(next));
            using var flow = _handle.Read();
            for (int i = 0; i < sites.Length; i++)
                next[i] = pb_live_flow_next(flow, sites[i]);
        }

        /// <summary>The cost of the rest of the way, or infinity.</summary>
        public double Cost(int site)
        {
            using var flow = _handle.Read();
            return pb_live_flow_cost(flow, site);
        }

        /// <summary>Writes every site's next site and cost. Either span may be empty.</summary>
        public void Read(Span<int> next, Span<double> costs = default)
        {
            if (!next.IsEmpty)
                CheckLength(next.Length, _layout.Sites, nameof(next));
            if (!costs.IsEmpty)
                CheckLength(costs.Length, _layout.Sites, nameof(costs));
            using var flow = _handle.Read();
            fixed (int* sites = next)
            fixed (double* values = costs)
                pb_live_flow_read(flow, sites, values);
        }

        /// <summary>Frees it, and spares edits its repair.</summary>
        public void Dispose() => _handle.Dispose();
    }
}
