"""The exceptions, one for each way in which the library fails. Each holds its message."""


class Error(Exception):
    """Any failure that pathbake reports."""


class ArgumentError(Error, ValueError):
    """A value passed in is invalid."""


class PathError(Error, OSError):
    """A file or its folder is missing, forbidden, or of the wrong kind."""


class FormatError(Error, ValueError):
    """A file's content is not what its format requires."""


class DamagedError(FormatError):
    """A table or shard is truncated, fails a checksum or contradicts itself."""


class VersionError(FormatError):
    """A table or shard needs a newer release."""


class LimitError(Error):
    """The input is valid, but past a stated limit."""


class OutOfMemoryError(Error, MemoryError):
    """There is no memory left, or the work does not fit the engine's `max_memory`."""


class SystemFailure(Error, OSError):
    """A full disk, a failed read, or another failure of the system."""
