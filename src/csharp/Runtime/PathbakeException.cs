#nullable enable
using System;

namespace Pathbake
{
    /// <summary>The kind of a failure.</summary>
    public enum Status
    {
        /// <summary>No failure.</summary>
        Ok,
        /// <summary>A value passed in is invalid.</summary>
        Argument,
        /// <summary>A file is missing, forbidden, or of the wrong kind.</summary>
        Path,
        /// <summary>The bytes are not a table of a grid or a graph.</summary>
        Format,
        /// <summary>A table is truncated, fails a checksum or contradicts itself.</summary>
        Damaged,
        /// <summary>A table needs a newer release.</summary>
        Version,
        /// <summary>The input is valid, but past a stated limit.</summary>
        Limit,
        /// <summary>Out of memory.</summary>
        Memory,
        /// <summary>A failed read, or another failure of the system.</summary>
        System,
    }

    /// <summary>A failure, with the library's message. A query without a path is not one.</summary>
    public sealed class PathbakeException : Exception
    {
        internal PathbakeException(Status status, string message) : base(message) =>
            Status = status;

        /// <summary>Its kind.</summary>
        public Status Status { get; }
    }
}
