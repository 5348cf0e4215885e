import type { Site } from "./layout.js";
import { ints, readSites, reals, RESULT } from "./wasm.js";

/** @internal In the order of pb_outcome. */
export const OUTCOMES: readonly Outcome[] = ["ok", "out-of-bounds", "start-blocked", "goal-blocked",
  "no-path", "bad-table", "nearest", "over-budget"];

/**
 * What became of a query. With "nearest", the goal can't be reached and the path ends as near to it
 * as any can. With "over-budget", ask again to go on.
 */
export type Outcome = "ok" | "out-of-bounds" | "start-blocked" | "goal-blocked" | "no-path" |
  "bad-table" | "nearest" | "over-budget";

export interface Path {
  outcome: Outcome;
  /** In map units; infinite without a path. */
  cost: number;
  /** With both ends; empty without a path. */
  sites: Site[];
}

/** @internal From the pb_answer in RESULT. */
export function readPath(sites: number): Path {
  const memory = ints();
  return {
    outcome: OUTCOMES[memory[(RESULT >> 2) + 3]],
    cost: reals()[RESULT >> 3],
    sites: readSites(sites, memory[(RESULT >> 2) + 2]),
  };
}
