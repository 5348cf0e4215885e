#nullable enable
using System;
using System.Runtime.InteropServices;
using static Pathbake.Native;

namespace Pathbake
{
    /// <summary>How a map's places are numbered. A site is an index below <see cref="Sites"/>: on a
    /// plain grid, <c>y * Width + x</c> from the top left.</summary>
    public sealed unsafe class Layout
    {
        /// <summary>No site: it is out of bounds on every map.</summary>
        public const int NoSite = -1;

        /// <summary>As the floor, in a table with turn costs: the cheapest heading.</summary>
        public const int AnyHeading = -1;

        private readonly int _rowsPerFloor; // with the wall that parts it from the next
        private readonly bool _hasHeadings;
        private readonly pb_layout* _native;
        private readonly Handle _owner;

        internal Layout(pb_layout* native, Handle owner)
        {
            pb_layout layout = *native;
            (IsGrid, Sites, Width) = (layout.kind == 0, (int)layout.sites, (int)layout.width);
            Floors = Math.Max((int)layout.layers, 1);
            _rowsPerFloor = (int)layout.height / Floors;
            Height = _rowsPerFloor - layout.layer_gap;
            _hasHeadings = layout.compass != 0;
            _native = native;
            _owner = owner;
        }

        /// <summary>False for a graph.</summary>
        public bool IsGrid { get; }

        /// <summary>The length of an array by site.</summary>
        public int Sites { get; }

        /// <summary>A grid's columns; 0 on a graph.</summary>
        public int Width { get; }

        /// <summary>The rows of one floor; 0 on a graph.</summary>
        public int Height { get; }

        /// <summary>1 on a plain grid. In a table with turn costs, they are the headings.</summary>
        public int Floors { get; }

        /// <summary>The site of a cell, or <see cref="NoSite"/> if there is no such cell.</summary>
        public int Site(int x, int y, int floor = 0)
        {
            bool any = floor == AnyHeading && _hasHeadings;
            return (uint)x < Width && (uint)y < Height && (any || (uint)floor < Floors)
                ? ((any ? Floors : floor) * _rowsPerFloor + y) * Width + x
                : NoSite;
        }

        /// <summary>The cell of a site.</summary>
        public (int X, int Y, int Floor) Cell(int site)
        {
            if (!IsGrid || (uint)site >= Sites)
                throw new ArgumentOutOfRangeException(nameof(site), site, "it is not a cell");
            int row = site / Width;
            return (site % Width, row % _rowsPerFloor, row / _rowsPerFloor);
        }

        /// <summary>The site of a graph's node by its id in the file, or <see cref="NoSite"/>. This
        /// and the next three need the table or map not to be disposed.</summary>
        public int NodeSite(long id)
        {
            using var owner = _owner.Hold();
            return pb_node_site(_native, id);
        }

        /// <summary>The same, on a graph whose nodes have names.</summary>
        public int NodeSite(string name)
        {
            using var owner = _owner.Hold();
            fixed (byte* text = Text(name, nameof(name), stackalloc byte[UsualName]))
                return pb_name_site(_native, text);
        }

        /// <summary>A node's id, or -1.</summary>
        public long NodeId(int site)
        {
            using var owner = _owner.Hold();
            return pb_site_id(_native, site);
        }

        /// <summary>A node's name, or null.</summary>
        public string? NodeName(int site)
        {
            using var owner = _owner.Hold();
            return Marshal.PtrToStringUTF8(pb_site_name(_native, site));
        }

        // The library counts rows through all the floors.
        internal int TopRow(CellRect area)
        {
            if (!IsGrid)
                throw new ArgumentException("a graph has no cells", nameof(area));
            if ((area.X | area.Y | area.Width | area.Height) < 0 || area.Width > Width - area.X ||
                area.Height > Height - area.Y || (uint)area.Floor >= Floors)
                throw new ArgumentOutOfRangeException(nameof(area), $"{area} is not on the {this}");
            return area.Floor * _rowsPerFloor + area.Y;
        }

        /// <inheritdoc/>
        public override string ToString() =>
            IsGrid ? $"grid of {Width} x {Height}{(Floors > 1 ? $" x {Floors}" : "")} cells"
                   : $"graph of {Sites} nodes";
    }

    /// <summary>A rectangle of cells, from its top left cell.</summary>
    public readonly struct CellRect
    {
        /// <summary>In cells.</summary>
        public readonly int X, Y, Width, Height, Floor;

        /// <summary>Makes one, of a single cell by default.</summary>
        public CellRect(int x, int y, int width = 1, int height = 1, int floor = 0) =>
            (X, Y, Width, Height, Floor) = (x, y, width, height, floor);

        /// <inheritdoc/>
        public override string ToString() =>
            $"{Width} x {Height} at {X},{Y}{(Floor == 0 ? "" : $",{Floor}")}";
    }
}
