/** The kind of a failure. */
export type ErrorCode = "argument" | "format" | "damaged" | "version" | "limit" | "memory" |
  "disposed";

/** A failure, with the library's message. A query without a path is not one. */
export class PathbakeError extends Error {
  override readonly name = "PathbakeError";

  constructor(readonly code: ErrorCode, message: string) {
    super(message);
  }
}
