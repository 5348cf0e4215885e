import { refuse, whole } from "./checks.js";
import type { Resource } from "./resource.js";
import { c, ints, readText, RESULT, writeText } from "./wasm.js";

/** A place on a map, as an index: on a plain grid, `y * width + x` from the top left. */
export type Site = number;

/** No site: it is out of bounds on every map. */
export const NO_SITE: Site = -1;

/** As the floor, in a table with turn costs: the cheapest heading. */
export const ANY_HEADING = -1;

export interface Cell {
  x: number;
  y: number;
  floor: number;
}

/** A rectangle of cells, from its top left cell. By default it is one cell, on floor 0. */
export interface Area {
  x: number;
  y: number;
  width?: number;
  height?: number;
  floor?: number;
}

/** How a map's places are numbered. */
export class Layout {
  /** False for a graph. */
  readonly isGrid: boolean;
  /** The length of an array by site. */
  readonly sites: number;
  /** The columns and rows of one floor; 0 on a graph. */
  readonly width: number;
  readonly height: number;
  /** 1 on a plain grid. In a table with turn costs, they are the headings. */
  readonly floors: number;
  readonly #rowsPerFloor: number; // with the wall that parts it from the next
  readonly #hasHeadings: boolean;
  readonly #address: number;
  readonly #owner: Resource;

  /** @internal */
  constructor(address: number, owner: Resource) {
    c.pb_js_read_layout(address, RESULT);
    const [isGrid, sites, width, height, floors, gap, compass] = ints().subarray(RESULT >> 2);
    this.isGrid = Boolean(isGrid);
    this.sites = sites;
    this.width = width;
    this.height = height;
    this.floors = floors;
    this.#rowsPerFloor = height + gap;
    this.#hasHeadings = compass !== 0;
    this.#address = address;
    this.#owner = owner;
    Object.freeze(this); // the sizes of buffers come from it
  }

  /** The site of a cell, or `NO_SITE` if there is no such cell. */
  site(x: number, y: number, floor = 0): Site {
    const any = whole("floor", floor) === ANY_HEADING && this.#hasHeadings;
    const inside = (whole("x", x) | whole("y", y)) >= 0 && x < this.width && y < this.height &&
      (any || (floor >= 0 && floor < this.floors));
    return inside ? ((any ? this.floors : floor) * this.#rowsPerFloor + y) * this.width + x
      : NO_SITE;
  }

  /** The cell of a site. */
  cell(site: Site): Cell {
    if (!this.isGrid || whole("site", site) < 0 || site >= this.sites) {
      refuse("site", `a cell of the ${this}`, site);
    }
    const row = Math.floor(site / this.width), rows = this.#rowsPerFloor;
    return { x: site % this.width, y: row % rows, floor: Math.floor(row / rows) };
  }

  /** Throws once the table or map is disposed. */
  get #native(): number {
    return this.#owner.address && this.#address;
  }

  /** The site of a graph's node by its id or name in the file, or `NO_SITE`. */
  nodeSite(node: number | bigint | string): Site {
    if (typeof node === "string") return c.pb_name_site(this.#native, writeText("node", node));
    if (typeof node === "bigint" ? BigInt.asIntN(64, node) !== node : !Number.isSafeInteger(node)) {
      refuse("node", "a name, a safe integer or a bigint of 64 bits", node);
    }
    return c.pb_node_site(this.#native, BigInt(node));
  }

  /** The name or id of a graph's node. An id is a bigint only if a number can't hold it. */
  node(site: Site): number | bigint | string {
    if (this.isGrid || whole("site", site) < 0 || site >= this.sites) {
      refuse("site", `a node of the ${this}`, site);
    }
    const name = c.pb_site_name(this.#native, site), id = c.pb_site_id(this.#native, site);
    return name ? readText(name) : Number.isSafeInteger(Number(id)) ? Number(id) : id;
  }

  /** @internal The library's x, y, width and height, which count rows through all the floors. */
  rectangle(area: Area): [number, number, number, number] {
    if (typeof area !== "object" || !area) refuse("area", "like {x, y, width, height}", area);
    const { x, y, width = 1, height = 1, floor = 0 } = area;
    const signs = whole("x", x) | whole("y", y) | whole("width", width) | whole("height", height) |
      whole("floor", floor);
    if (!this.isGrid || signs < 0 || x + width > this.width || y + height > this.height ||
        floor >= this.floors) {
      refuse("area", `cells of the ${this}`, { toString: () =>
        `${width} x ${height} at ${x},${y}${floor ? `,${floor}` : ""}` });
    }
    return [x, floor * this.#rowsPerFloor + y, width, height];
  }

  toString(): string {
    const floors = this.floors > 1 ? ` x ${this.floors}` : "";
    return this.isGrid ? `grid of ${this.width} x ${this.height}${floors} cells`
      : `graph of ${this.sites} nodes`;
  }
}
