import { atLeast, count, whole } from "./checks.js";
import type { Area, Layout, Site } from "./layout.js";
import type { LiveMap } from "./live-map.js";
import { type Path, readPath } from "./path.js";
import { Resource } from "./resource.js";
import { c, check, ERROR, reserve, RESULT, result, writeQueries } from "./wasm.js";

export interface PathOptions {
  /** Only its ends and turning points. */
  turns?: boolean;
  /** Pulled straight wherever a line costs no more. Needs 8 moves. */
  smooth?: boolean;
  /** If the goal is blocked or cut off, to the site nearest to it. */
  nearest?: boolean;
  /**
   * The most sites to expand in this call; no limit by default. After "over-budget", call again
   * with the same ends and options to go on. An edit, or another query, makes it start again.
   */
  budget?: number;
}

/** @internal */
export function flagsOf({ turns, smooth, nearest }: PathOptions): number {
  return (turns ? 1 : 0) | (smooth ? 2 : 0) | (nearest ? 4 : 0);
}

/** Holds one search at a time. A live map has its own; `LiveMap.searcher` makes more. */
export class Searcher extends Resource {
  readonly #layout: Layout;

  /** @internal */
  constructor(live: LiveMap) {
    check(c.pb_live_searcher_create(live.address, RESULT, ERROR));
    super("searcher", result(), c.pb_live_searcher_destroy, live);
    this.#layout = live.layout;
  }

  /** The sites that it has expanded. An answer from the table takes none. */
  get expansions(): number {
    return Number(c.pb_live_expansions(this.address));
  }

  /** A shortest path on the map as it now is. */
  path(from: Site, to: Site, options: PathOptions = {}): Path {
    const most = this.#layout.sites, sites = reserve(4 * most), { budget = Infinity } = options;
    check(c.pb_live_path(this.address, whole("from", from), whole("to", to), flagsOf(options),
      budget === Infinity ? 0 : atLeast(1, "budget", budget), sites, most, RESULT, ERROR));
    return readPath(sites);
  }

  /** The site nearest to `to` that `from` reaches, or `NO_SITE`. */
  nearest(from: Site, to: Site): Site {
    check(c.pb_live_nearest(this.address, whole("from", from), whole("to", to), RESULT, ERROR));
    return result();
  }

  /**
   * The indices of the trips that have a path now, and would have none if the area were blocked.
   * Each start has its own goal, or all have the same.
   */
  wouldCut(area: Area, from: ArrayLike<Site>, to: ArrayLike<Site> | Site): number[] {
    const length = count("from", from), trips = reserve(9 * length), marks = trips + 8 * length;
    check(c.pb_live_would_cut(this.address, ...this.#layout.rectangle(area),
      writeQueries(from, to, trips), length, marks, RESULT, ERROR));
    const isCut = new Uint8Array(c.memory.buffer, marks, length);
    return [...isCut.keys()].filter((trip) => isCut[trip]);
  }
}
