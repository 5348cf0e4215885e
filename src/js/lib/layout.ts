import { refuse, whole } from "./checks.js";
import { c, ints, RESULT } from "./wasm.js";

/** A place on a map, as an index: on a plain grid, `y * width + x` from the top left. */
export type Site = number;

/** No site: it is out of bounds on every map. */
export const NO_SITE: Site = -1;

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
  readonly #firstNode: number;

  /** @internal */
  constructor(address: number) {
    c.pb_js_read_layout(address, RESULT);
    const [isGrid, sites, width, height, floors, gap, firstNode] = ints().subarray(RESULT >> 2);
    this.isGrid = Boolean(isGrid);
    this.sites = sites;
    this.width = width;
    this.height = height;
    this.floors = floors;
    this.#rowsPerFloor = height + gap;
    this.#firstNode = firstNode >>> 0;
    Object.freeze(this); // the sizes of buffers come from it
  }

  /** The site of a cell, or `NO_SITE` if there is no such cell. */
  site(x: number, y: number, floor = 0): Site {
    const inside = (whole("x", x) | whole("y", y) | whole("floor", floor)) >= 0 &&
      x < this.width && y < this.height && floor < this.floors;
    return inside ? (floor * this.#rowsPerFloor + y) * this.width + x : NO_SITE;
  }

  /** The cell of a site. */
  cell(site: Site): Cell {
    if (!this.isGrid || whole("site", site) < 0 || site >= this.sites) {
      refuse("site", `a cell of the ${this}`, site);
    }
    const row = Math.floor(site / this.width), rows = this.#rowsPerFloor;
    return { x: site % this.width, y: row % rows, floor: Math.floor(row / rows) };
  }

  /** The site of a graph's node by its number in the file, or `NO_SITE`. */
  nodeSite(number: number): Site {
    const site = whole("number", number) - this.#firstNode;
    return !this.isGrid && site >= 0 && site < this.sites ? site : NO_SITE;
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
