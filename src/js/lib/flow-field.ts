import { count, whole } from "./checks.js";
import type { Site } from "./layout.js";
import type { LiveMap } from "./live-map.js";
import { Resource } from "./resource.js";
import {
  c, check, copyInts, copyReals, ERROR, reserve, RESULT, result, writeSites,
} from "./wasm.js";

/** The goals' address and count. */
function writeGoals(goals: ArrayLike<Site> | Site): [number, number] {
  const sites = typeof goals === "number" ? [goals] : goals, length = count("goals", sites);
  return [writeSites("each goal", sites, reserve(4 * length)), length];
}

/** Leads every site to the nearest of its goals. Get one from `LiveMap.flowField`. */
export class FlowField extends Resource {
  readonly #sites: number;

  /** @internal */
  constructor(live: LiveMap, goals: ArrayLike<Site> | Site) {
    check(c.pb_live_flow_create(live.address, ...writeGoals(goals), RESULT, ERROR));
    super("flow field", result(), c.pb_live_flow_destroy, live);
    this.#sites = live.layout.sites;
  }

  /** Gives it other goals. */
  aim(goals: ArrayLike<Site> | Site): void {
    check(c.pb_live_flow_aim(this.address, ...writeGoals(goals), ERROR));
  }

  /** The next site on the way: the site itself at a goal, and `NO_SITE` if there is no way. */
  next(site: Site): Site {
    return c.pb_live_flow_next(this.address, whole("site", site));
  }

  /** The cost of the rest of the way, or infinity. */
  cost(site: Site): number {
    return c.pb_live_flow_cost(this.address, whole("site", site));
  }

  /** Those two for every site, in new arrays. */
  read(): { next: Int32Array; costs: Float64Array } {
    const costs = reserve(12 * this.#sites), next = costs + 8 * this.#sites;
    c.pb_live_flow_read(this.address, next, costs);
    return { next: copyInts(next, this.#sites), costs: copyReals(costs, this.#sites) };
  }
}
