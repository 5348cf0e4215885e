// Queries and answers. The structs are laid out as in C, so that spans of them need no copying.
#nullable enable
using System;

namespace Pathbake
{
    /// <summary>What became of a query.</summary>
    public enum Outcome
    {
        /// <summary>There is a path.</summary>
        Found,
        /// <summary>An end is not on the map.</summary>
        OutOfBounds,
        /// <summary>The agent can't stand at the start.</summary>
        StartBlocked,
        /// <summary>The agent can't stand at the goal.</summary>
        GoalBlocked,
        /// <summary>Nothing joins the ends.</summary>
        NoPath,
        /// <summary>The table contradicts itself.</summary>
        BadTable,
        /// <summary>The goal can't be reached, so the path ends as near as any can.</summary>
        Nearest,
        /// <summary>The search has spent its budget. Ask again to go on.</summary>
        OverBudget,
    }

    /// <summary>The form of a path on a live map.</summary>
    [Flags]
    public enum PathFlags
    {
        /// <summary>Every site.</summary>
        None = 0,
        /// <summary>Its ends and turning points.</summary>
        Turns = 1,
        /// <summary>Pulled straight wherever a line costs no more. Needs 8 moves.</summary>
        Smooth = 2,
        /// <summary>If the goal is blocked or cut off, to the site nearest to it.</summary>
        Nearest = 4,
    }

    /// <summary>The two ends of a trip.</summary>
    public readonly struct Query
    {
        /// <summary>A site.</summary>
        public readonly int From, To;

        /// <summary>Makes one from two sites.</summary>
        public Query(int from, int to) => (From, To) = (from, to);
    }

    /// <summary>The answer to a query.</summary>
    public readonly struct Answer
    {
        /// <summary>In map units; infinite without a path.</summary>
        public readonly double Cost;

        /// <summary>The sites of the whole path, with both ends, or 0 without one. If that is more
        /// than the span that was given, only the first were written.</summary>
        public readonly int Length;

        /// <summary>Whether there is a path, or why not.</summary>
        public readonly Outcome Outcome;

        /// <summary>Whether there is a path to walk: to the goal, or as near as it gets.</summary>
        public bool HasPath => Length > 0;

        /// <inheritdoc/>
        public override string ToString() => $"{Outcome}: {Length} sites, cost {Cost}";
    }

    /// <summary>A unit's place on its path through a <see cref="Table"/>. It may be copied, and
    /// needs no disposal.</summary>
    public unsafe struct PathCursor
    {
        private fixed uint _opaque[32];
    }
}
