#nullable enable

namespace Pathbake
{
    /// <summary>A new cost for a cell, or for a graph's arc.</summary>
    public readonly struct Edit
    {
        /// <summary>The cell, or the arc's ends.</summary>
        public readonly int Site, To;

        /// <summary>Per unit length for a cell. Infinity blocks it, or removes the arc.</summary>
        public readonly double Cost;

        /// <summary>For a cell.</summary>
        public Edit(int site, double cost) : this(site, Layout.NoSite, cost) { }

        /// <summary>For a graph's arc.</summary>
        public Edit(int from, int to, double cost) => (Site, To, Cost) = (from, to, cost);
    }
}
