import { atLeast, choice, count, real, refuse, whole } from "./checks.js";
import { FlowField } from "./flow-field.js";
import { type Area, Layout, NO_SITE, type Site } from "./layout.js";
import type { Path } from "./path.js";
import { Resource } from "./resource.js";
import { CORNERS, MOVES, type Rules, STEP_COSTS } from "./rules.js";
import { flagsOf, type PathOptions, Searcher } from "./searcher.js";
import { Table } from "./table.js";
import {
  c, check, ERROR, ints, readSites, readText, reals, reserve, RESULT, result, writeCosts,
  writeQueries, writeSites, writeText,
} from "./wasm.js";

/** The cost of a wall. 0 and NaN block a cell too. */
export const BLOCKED = Infinity;

/** In place of a cell's cost: water, which costs 1 and joins only water. */
export const WATER = -1e-300;

/** A grid that has no table. */
export interface Grid extends Rules {
  width: number;
  height: number;
  /** 1 by default. Only links join one to another. */
  floors?: number;
  /** Per unit length: row by row, and floor by floor. 1 everywhere by default. */
  costs?: ArrayLike<number>;
  /** Steps between neighbours that can't be taken that way. */
  forbidden?: readonly (readonly [from: Site, to: Site])[];
}

/** A new cost for a cell, or for a graph's arc from `site` to `to`. */
export interface Edit {
  site: Site;
  to?: Site;
  cost: number;
}

function fromGrid(grid: Grid): number {
  if (typeof grid !== "object" || !grid || !("width" in grid)) {
    refuse("the source", "a Table, or like {width, height}", grid);
  }
  const {
    width, height, floors = 1, costs, forbidden = [], moves = 8, corners = "never",
    stepCost = "mean", agentSize = 1, diagonal = Math.SQRT2, aspect = 1, ...unknown
  } = grid;
  for (const name in unknown) refuse("each option", "one that a Grid has", name);
  const cells = atLeast(1, "width", width) * atLeast(1, "height", height) *
    atLeast(1, "floors", floors);
  const costBytes = costs === undefined ? 0 : 8 * count("costs", costs, cells);
  const room = reserve(costBytes + 8 * count("forbidden", forbidden));
  return c.pb_js_live_from_costs(width, height, floors, costs ? writeCosts(costs, room) : 0,
    choice("moves", MOVES, moves), choice("corners", CORNERS, corners),
    choice("stepCost", STEP_COSTS, stepCost), atLeast(1, "agentSize", agentSize),
    real("diagonal", diagonal), real("aspect", aspect),
    writeQueries(forbidden.map((move) => move[0]), forbidden.map((move) => move[1]),
      room + costBytes), forbidden.length, RESULT, ERROR);
}

function readDoors(live: number): Map<string, Site[]> {
  const doors = new Map<string, Site[]>();
  for (let i = 0, door; (door = c.pb_live_door(live, i)); i++) {
    const [name, cells, length] = ints().subarray(door >> 2);
    doors.set(readText(name), readSites(cells, length));
  }
  return doors;
}

/** A map that is edited in place, and always answers exactly. A failed edit changes nothing. */
export class LiveMap extends Resource {
  readonly layout: Layout;
  /** The cells of each door that was baked into the table, by name. */
  readonly doors: ReadonlyMap<string, readonly Site[]>;
  #searcher: Searcher | undefined;

  /** Starts as a table's map, which it uses wherever the edits allow; or as a grid. */
  constructor(source: Table | Grid) {
    const table = source instanceof Table ? source : undefined;
    check(table ? c.pb_live_from_table(table.address, 0, RESULT, ERROR) : fromGrid(source as Grid));
    super("live map", result(), c.pb_live_destroy, table);
    this.layout = new Layout(c.pb_live_layout(this.address), this);
    this.doors = readDoors(this.address);
  }

  /** Rises with each edit that changes something. A path found at this revision needs no check. */
  get revision(): number {
    return c.pb_live_revision(this.address) >>> 0;
  }

  /** Blocks or reprices a rectangle. */
  fill(area: Area, cost = BLOCKED): void {
    check(c.pb_live_fill(this.address, ...this.layout.rectangle(area), real("cost", cost), ERROR));
  }

  /** Gives the cells of a rectangle these costs, row by row. */
  patch(area: Area, costs: ArrayLike<number>): void {
    const [x, y, width, height] = this.layout.rectangle(area);
    const cells = writeCosts(costs, reserve(8 * count("costs", costs, width * height)));
    check(c.pb_live_patch(this.address, x, y, width, height, cells, ERROR));
  }

  /** Gives the cells of a rectangle the costs that they started with. */
  restore(area: Area): void {
    check(c.pb_live_restore(this.address, ...this.layout.rectangle(area), ERROR));
  }

  /** Changes scattered cells, or a graph's arcs, as one edit. */
  edit(edits: readonly Edit[]): void {
    const length = count("edits", edits), first = reserve(16 * length);
    for (let i = 0, at = first; i < length; i++, at += 16) {
      const { site, to = NO_SITE, cost } = edits[i];
      ints()[at >> 2] = whole("each site", site);
      ints()[(at >> 2) + 1] = whole("each to", to);
      reals()[(at >> 3) + 1] = real("each cost", cost);
    }
    check(c.pb_live_edit(this.address, first, length, ERROR));
  }

  /** Adds or reprices a one-way link or arc. Infinity switches it off. */
  setLink(from: Site, to: Site, cost: number): void {
    check(c.pb_live_set_link(this.address, whole("from", from), whole("to", to),
      real("cost", cost), ERROR));
  }

  /** Shuts or opens one of the `doors`. */
  setDoor(name: string, shut: boolean): void {
    check(c.pb_live_set_door(this.address, writeText("name", name),
      choice("shut", [false, true], shut), ERROR));
  }

  /** Whether there is a door of this name, and it is shut. */
  isShut(name: string): boolean {
    return c.pb_live_door_is_shut(this.address, writeText("name", name)) !== 0;
  }

  /** A cell's own cost, or `WATER`; infinite if it is blocked. */
  cellCost(site: Site): number {
    return c.pb_live_cell_cost(this.address, whole("site", site));
  }

  /** Infinite if there is no such link, or it is switched off. */
  linkCost(from: Site, to: Site): number {
    return c.pb_live_link_cost(this.address, whole("from", from), whole("to", to));
  }

  /** Whether the agent can stand there. */
  isOpen(site: Site): boolean {
    return c.pb_live_is_open(this.address, whole("site", site)) !== 0;
  }

  /** Line of sight: the cost of the straight line between two cells, or infinity. */
  lineCost(from: Site, to: Site): number {
    return c.pb_live_line_cost(this.address, whole("from", from), whole("to", to));
  }

  /**
   * How many of a path's sites, from the first on, can still be walked, and what that part now
   * costs. The options are those that it was asked for with.
   */
  checkPath(path: ArrayLike<Site>, options: PathOptions = {}): { length: number; cost: number } {
    const sites = writeSites("each site", path, reserve(4 * count("path", path)));
    const length = c.pb_live_check_path(this.address, sites, path.length, flagsOf(options), RESULT);
    return { length, cost: reals()[RESULT >> 3] };
  }

  /** A shortest path on the map as it now is. */
  path(from: Site, to: Site, options?: PathOptions): Path {
    return (this.#searcher ??= this.searcher()).path(from, to, options);
  }

  /** The site nearest to `to` that `from` reaches, or `NO_SITE`. */
  nearest(from: Site, to: Site): Site {
    return (this.#searcher ??= this.searcher()).nearest(from, to);
  }

  /**
   * The indices of the trips that have a path now, and would have none if the area were blocked.
   * Each start has its own goal, or all have the same.
   */
  wouldCut(area: Area, from: ArrayLike<Site>, to: ArrayLike<Site> | Site): number[] {
    return (this.#searcher ??= this.searcher()).wouldCut(area, from, to);
  }

  /** Makes another searcher, for a search that spans frames while other queries go on. */
  searcher(): Searcher {
    return new Searcher(this);
  }

  /** Makes a flow field. Each edit repairs it, so dispose of one that is no longer needed. */
  flowField(goals: ArrayLike<Site> | Site): FlowField {
    return new FlowField(this, goals);
  }

  override dispose(): void {
    this.#searcher?.dispose();
    this.#searcher = undefined;
    super.dispose();
  }
}
