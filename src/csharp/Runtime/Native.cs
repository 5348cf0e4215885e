// The C interface of pathbake_live.h.
#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

// Zeroing a kilobyte of pb_error would take longer than some queries.
[module: System.Runtime.CompilerServices.SkipLocalsInit]

#if !NET5_0_OR_GREATER
namespace System.Runtime.CompilerServices
{
    [AttributeUsage(AttributeTargets.Module)]
    internal sealed class SkipLocalsInitAttribute : Attribute { }
}
#endif

namespace Pathbake
{
#pragma warning disable CS0649 // the library writes these fields
    internal unsafe struct pb_error
    {
        public Status status;
        public fixed byte message[1020];
    }

    internal unsafe struct pb_table
    {
        public fixed ulong opaque[128];
    }

    // Only its start, which is read through a pointer.
    internal struct pb_layout
    {
        public uint kind, sites, width, height, first_node, in_metres, agent_size;
        public ushort layers;
        public byte layer_gap, compass;
    }

    internal unsafe struct pb_rules
    {
        public Moves moves;
        public Corners corners;
        public StepCost step_cost;
        public uint agent_size;
        public double diagonal, aspect;
        public fixed uint reserved[2];
    }

    internal unsafe struct pb_live_options
    {
        public nuint size;
        public IntPtr allocate, release, context;
        public pb_rules rules;
        public Query* forbidden;
        public nuint forbidden_count;
        public uint floors;
    }

    internal unsafe struct pb_door
    {
        public IntPtr name;
        public int* cells;
        public nuint cell_count;
    }
#pragma warning restore CS0649

    internal static unsafe class Native
    {
#if (UNITY_IOS || UNITY_WEBGL || UNITY_ANDROID) && !UNITY_EDITOR
        private const string Library = "__Internal"; // the player is built with pathbake_live.c
#else
        private const string Library = "pathbake_live";
#endif
        private const CallingConvention C = CallingConvention.Cdecl;

        public const int UsualName = 256; // bytes

        public static void Check(Status status, pb_error* error)
        {
            if (status != Status.Ok)
                throw new PathbakeException(status,
                    Marshal.PtrToStringUTF8((IntPtr)error->message)!);
        }

        public static void CheckLength(int length, long needed, string name)
        {
            if (length != needed)
                throw new ArgumentException($"{name} has {length} items, and must have {needed}",
                    name);
        }

        // A C string, in `room` if it fits.
        public static Span<byte> Text(string text, string name, Span<byte> room)
        {
            if (text == null)
                throw new ArgumentNullException(name);
            if (text.IndexOf('\0') >= 0)
                throw new ArgumentException($"{name} holds a NUL character", name);
            int size = Encoding.UTF8.GetByteCount(text) + 1;
            Span<byte> bytes = size <= room.Length ? room : new byte[size];
            bytes[Encoding.UTF8.GetBytes(text.AsSpan(), bytes)] = 0;
            return bytes;
        }

        [DllImport(Library, CallingConvention = C)]
        public static extern int pb_node_site(pb_layout* layout, long id);
        [DllImport(Library, CallingConvention = C)]
        public static extern int pb_name_site(pb_layout* layout, byte* name);
        [DllImport(Library, CallingConvention = C)]
        public static extern long pb_site_id(pb_layout* layout, int site);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr pb_site_name(pb_layout* layout, int site);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status pb_table_open(IntPtr table, byte* path, uint flags,
            pb_error* error);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status pb_table_open_memory(IntPtr table, byte* bytes, nuint size,
            uint flags, pb_error* error);
        [DllImport(Library, CallingConvention = C)]
        public static extern void pb_table_close(IntPtr table);
        [DllImport(Library, CallingConvention = C)]
        public static extern pb_layout* pb_table_layout(IntPtr table);
        [DllImport(Library, CallingConvention = C)]
        public static extern Outcome pb_table_reach(IntPtr table, int from, int to);
        [DllImport(Library, CallingConvention = C)]
        public static extern Outcome pb_table_next(IntPtr table, int from, int to, int* next);
        [DllImport(Library, CallingConvention = C)]
        public static extern Answer pb_table_path(IntPtr table, int from, int to, int* sites,
            nuint capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern Answer pb_table_turns(IntPtr table, int from, int to, int* sites,
            nuint capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern void pb_table_paths(IntPtr table, Query* queries, nuint count,
            Answer* answers, int* sites, nuint capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern double pb_table_cost(IntPtr table, int from, int to);
        [DllImport(Library, CallingConvention = C)]
        public static extern void pb_table_costs(IntPtr table, Query* queries, nuint count,
            double* costs);
        [DllImport(Library, CallingConvention = C)]
        public static extern void pb_table_costs_to(IntPtr table, int* from, nuint count, int to,
            double* costs);
        [DllImport(Library, CallingConvention = C)]
        public static extern double pb_table_line_cost(IntPtr table, int from, int to);
        [DllImport(Library, CallingConvention = C)]
        public static extern double pb_table_smooth(IntPtr table, int* sites, int* length);
        [DllImport(Library, CallingConvention = C)]
        public static extern int pb_table_nearest(IntPtr table, int from, int to);
        [DllImport(Library, CallingConvention = C)]
        public static extern Outcome pb_cursor_start(PathCursor* cursor, IntPtr table, int from,
            int to);
        [DllImport(Library, CallingConvention = C)]
        public static extern int pb_cursor_next(PathCursor* cursor, IntPtr table);
        [DllImport(Library, CallingConvention = C)]
        public static extern void pb_cursors_next(PathCursor* cursors, nuint count, IntPtr table,
            int* sites);
        [DllImport(Library, CallingConvention = C)]
        public static extern void pb_live_options_default(pb_live_options* options, nuint size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status pb_live_from_table(IntPtr table, pb_live_options* options,
            IntPtr* live, pb_error* error);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status pb_live_from_costs(int width, int height, double* costs,
            pb_live_options* options, IntPtr* live, pb_error* error);
        [DllImport(Library, CallingConvention = C)]
        public static extern void pb_live_destroy(IntPtr live);
        [DllImport(Library, CallingConvention = C)]
        public static extern pb_layout* pb_live_layout(IntPtr live);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status pb_live_fill(IntPtr live, int x, int y, int width, int height,
            double cost, pb_error* error);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status pb_live_patch(IntPtr live, int x, int y, int width, int height,
            double* costs, pb_error* error);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status pb_live_restore(IntPtr live, int x, int y, int width,
            int height, pb_error* error);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status pb_live_edit(IntPtr live, Edit* edits, nuint count,
            pb_error* error);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status pb_live_set_link(IntPtr live, int from, int to, double cost,
            pb_error* error);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status pb_live_set_door(IntPtr live, byte* name, byte shut,
            pb_error* error);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte pb_live_door_is_shut(IntPtr live, byte* name);
        [DllImport(Library, CallingConvention = C)]
        public static extern pb_door* pb_live_door(IntPtr live, nuint index);
        [DllImport(Library, CallingConvention = C)]
        public static extern uint pb_live_revision(IntPtr live);
        [DllImport(Library, CallingConvention = C)]
        public static extern double pb_live_cell_cost(IntPtr live, int site);
        [DllImport(Library, CallingConvention = C)]
        public static extern double pb_live_link_cost(IntPtr live, int from, int to);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte pb_live_is_open(IntPtr live, int site);
        [DllImport(Library, CallingConvention = C)]
        public static extern double pb_live_line_cost(IntPtr live, int from, int to);
        [DllImport(Library, CallingConvention = C)]
        public static extern nuint pb_live_check_path(IntPtr live, int* sites, nuint count,
            PathFlags flags, double* cost);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status pb_live_searcher_create(IntPtr live, IntPtr* searcher,
            pb_error* error);
        [DllImport(Library, CallingConvention = C)]
        public static extern void pb_live_searcher_destroy(IntPtr searcher);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status pb_live_path(IntPtr searcher, int from, int to, PathFlags flags,
            int budget, int* sites, nuint capacity, Answer* answer, pb_error* error);
        [DllImport(Library, CallingConvention = C)]
        public static extern long pb_live_expansions(IntPtr searcher);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status pb_live_nearest(IntPtr searcher, int from, int to, int* nearest,
            pb_error* error);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status pb_live_would_cut(IntPtr searcher, int x, int y, int width,
            int height, Query* trips, nuint count, byte* isCut, nuint* cut, pb_error* error);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status pb_live_flow_create(IntPtr live, int* goals, nuint count,
            IntPtr* flow, pb_error* error);
        [DllImport(Library, CallingConvention = C)]
        public static extern void pb_live_flow_destroy(IntPtr flow);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status pb_live_flow_aim(IntPtr flow, int* goals, nuint count,
            pb_error* error);
        [DllImport(Library, CallingConvention = C)]
        public static extern int pb_live_flow_next(IntPtr flow, int site);
        [DllImport(Library, CallingConvention = C)]
        public static extern double pb_live_flow_cost(IntPtr flow, int site);
        [DllImport(Library, CallingConvention = C)]
        public static extern void pb_live_flow_read(IntPtr flow, int* next, double* costs);
    }
}
