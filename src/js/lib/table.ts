import { atLeast, count, refuse, whole } from "./checks.js";
import { Layout, type Site } from "./layout.js";
import { type Outcome, OUTCOMES, type Path, readPath } from "./path.js";
import { Resource } from "./resource.js";
import { MOVES, type Moves } from "./rules.js";
import {
  allocate, c, check, copyInts, copyReals, ERROR, ints, readSites, reserve, RESULT, result,
  writeQueries, writeSites,
} from "./wasm.js";

const TABLE_BYTES = c.pb_js_table_size(), CURSOR_BYTES = c.pb_js_cursor_size();

/** One block holds the table and the bytes that it reads. */
function open(file: ArrayBuffer | ArrayBufferView): number {
  const bytes = ArrayBuffer.isView(file)
    ? new Uint8Array(file.buffer, file.byteOffset, file.byteLength)
    : file?.byteLength >= 0 ? new Uint8Array(file) : refuse("a table", "a file's bytes", file);
  const table = allocate(TABLE_BYTES + 63 + bytes.length);
  const copy = (table + TABLE_BYTES + 63) & ~63; // at the start of a cache line
  new Uint8Array(c.memory.buffer).set(bytes, copy);
  const status = c.pb_table_open_memory(table, copy, bytes.length, 0, ERROR);
  if (status) c.free(table);
  check(status);
  return table;
}

/** A table from `pathbake bake`. */
export class Table extends Resource {
  readonly layout: Layout;
  /** The steps that it was baked for, if it is a grid's. */
  readonly moves: Moves;

  /** Copies and checks a file's bytes. */
  constructor(file: ArrayBuffer | ArrayBufferView) {
    super("table", open(file), c.free);
    this.layout = new Layout(c.pb_table_layout(this.address), this);
    this.moves = MOVES[c.pb_js_table_moves(this.address)];
  }

  /** Whether there is a path, or why not, without walking it. */
  reach(from: Site, to: Site): Outcome {
    return OUTCOMES[c.pb_table_reach(this.address, whole("from", from), whole("to", to))];
  }

  /** The site after `from` on a shortest path: `to` on arrival, and `NO_SITE` without a path. */
  next(from: Site, to: Site): Site {
    c.pb_table_next(this.address, whole("from", from), whole("to", to), RESULT);
    return result();
  }

  /** A shortest path. */
  path(from: Site, to: Site): Path {
    const most = this.layout.sites, sites = reserve(4 * most);
    c.pb_table_path(RESULT, this.address, whole("from", from), whole("to", to), sites, most);
    return readPath(sites);
  }

  /** A shortest path, with only its ends and turning points. */
  turns(from: Site, to: Site): Path {
    const most = this.layout.sites, sites = reserve(4 * most);
    c.pb_table_turns(RESULT, this.address, whole("from", from), whole("to", to), sites, most);
    return readPath(sites);
  }

  /** The cost of a shortest path, or infinity. */
  cost(from: Site, to: Site): number {
    return c.pb_table_cost(this.address, whole("from", from), whole("to", to));
  }

  /** As `cost`, and faster: from each start to its own goal, or to the same. */
  costs(from: ArrayLike<Site>, to: ArrayLike<Site> | Site): Float64Array {
    const length = count("from", from), costs = reserve(16 * length), asked = costs + 8 * length;
    if (typeof to === "number") {
      writeSites("each start", from, asked);
      c.pb_table_costs_to(this.address, asked, length, whole("to", to), costs);
    } else {
      c.pb_table_costs(this.address, writeQueries(from, to, asked), length, costs);
    }
    return copyReals(costs, length);
  }

  /** Line of sight: the cost of the straight line between two cells, or infinity. */
  lineCost(from: Site, to: Site): number {
    return c.pb_table_line_cost(this.address, whole("from", from), whole("to", to));
  }

  /**
   * Pulls a path straight wherever a line costs no more. If it can't be walked, or the grid lacks 8
   * moves, it comes back as it was, at an infinite cost.
   */
  smooth(path: ArrayLike<Site>): { cost: number; sites: Site[] } {
    const length = count("path", path), sites = writeSites("each site", path, reserve(4 * length));
    ints()[RESULT >> 2] = length;
    const cost = c.pb_table_smooth(this.address, sites, RESULT);
    return { cost, sites: readSites(sites, result()) };
  }

  /** The site nearest to `to` that `from` reaches, or `NO_SITE`. */
  nearest(from: Site, to: Site): Site {
    return c.pb_table_nearest(this.address, whole("from", from), whole("to", to));
  }

  /** Makes a cursor for each of so many units. */
  cursors(units: number): Cursors {
    return new Cursors(this, atLeast(0, "units", units));
  }
}

/** Each unit's place on its path, in 128 bytes. Get them from `Table.cursors`. */
export class Cursors extends Resource {
  readonly #table: number;
  readonly #length: number;

  /** @internal */
  constructor(table: Table, length: number) {
    const baked = table.address, cursors = allocate(length * CURSOR_BYTES);
    super("set of cursors", cursors, c.free, table);
    new Uint8Array(c.memory.buffer, cursors, length * CURSOR_BYTES).fill(0);
    this.#table = baked;
    this.#length = length;
  }

  get length(): number {
    return this.#length;
  }

  #cursor(unit: number): number {
    if (atLeast(0, "unit", unit) >= this.#length) refuse("unit", `below ${this.#length}`, unit);
    return this.address + unit * CURSOR_BYTES;
  }

  /** Puts a unit at the start of a shortest path. */
  start(unit: number, from: Site, to: Site): Outcome {
    return OUTCOMES[
      c.pb_cursor_start(this.#cursor(unit), this.#table, whole("from", from), whole("to", to))];
  }

  /** Takes a step, and returns the site that it reaches: last the goal, and then `NO_SITE`. */
  step(unit: number): Site {
    return c.pb_cursor_next(this.#cursor(unit), this.#table);
  }

  /** Takes a step with every unit. */
  stepAll(): Int32Array {
    const sites = reserve(4 * this.#length);
    c.pb_cursors_next(this.address, this.#length, this.#table, sites);
    return copyInts(sites, this.#length);
  }
}
