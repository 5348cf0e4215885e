/** Hexes shift the odd or even rows (r) right, or columns (q) down. Only a table has 16. */
export type Moves = 8 | 4 | "hex-odd-r" | "hex-even-r" | "hex-odd-q" | "hex-even-q" | 16;

/** The rules of movement. */
export interface Rules {
  /** 8 by default. */
  moves?: Moves;
  /** A diagonal step needs both side cells open ("never", the default), one, or neither. */
  corners?: "never" | "one" | "always";
  /** A step pays the mean of its cells (the default), the entered cell, or its whole square. */
  stepCost?: "mean" | "enter" | "mean4";
  /** The agent covers this many cells each way, from its top left cell. */
  agentSize?: number;
  /** A diagonal step's length. */
  diagonal?: number;
  /** A cell's height over its width. */
  aspect?: number;
}

/** @internal These three are in the order of the library's enums. */
export const MOVES: readonly Moves[] =
  [8, 4, "hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q", 16];
/** @internal */
export const CORNERS: readonly string[] = ["never", "one", "always"];
/** @internal */
export const STEP_COSTS: readonly string[] = ["mean", "enter", "mean4"];
