// A table in play: its live map, doors and crowd, and what the pointer does to them.
import { BLOCKED, type Edit, LiveMap, NO_SITE, type Site, Table } from "pathbake";
import { Crowd } from "./crowd.js";
import { type Door, findDoors, isLand } from "./doors.js";
import { Painter } from "./painter.js";

const UNITS = 2000;
const LARGEST = 4096; // cells each way
export const BRUSH_COSTS = { wall: BLOCKED, mud: 5, clear: 1 };

/** In cells from the top left, through all the floors. */
export interface Point {
  x: number;
  y: number;
}

function openMap(bytes: Uint8Array): LiveMap {
  const table = new Table(bytes), { isGrid, width, sites } = table.layout;
  try {
    if (!isGrid || (table.moves !== 8 && table.moves !== 4)) {
      throw new Error("this page draws only grids of square cells, with 4 or 8 moves");
    }
    if (Math.max(width, sites / width) > LARGEST) {
      throw new Error(`this page draws at most ${LARGEST} cells each way`);
    }
    return new LiveMap(table);
  } finally {
    table.dispose();
  }
}

export class Level {
  readonly live: LiveMap;
  readonly doors: Door[];
  readonly crowd: Crowd;
  readonly painter: Painter;
  readonly #doorCells: Set<Site>;

  constructor(readonly name: string, readonly bytes: Uint8Array, ground: HTMLCanvasElement,
              top: HTMLCanvasElement) {
    this.live = openMap(bytes);
    this.crowd = new Crowd(this.live, UNITS);
    this.doors = findDoors(this.live);
    this.#doorCells = new Set(this.doors.flatMap((door) => door.cells));
    this.painter = new Painter(ground, top, this.crowd, this.doors);
  }

  dispose(): void {
    this.crowd.rally(NO_SITE);
    this.live.dispose();
  }

  #gap(site: Site, { x, y }: Point): number {
    const { columns } = this.painter;
    return Math.hypot(site % columns + 0.5 - x, Math.floor(site / columns) + 0.5 - y);
  }

  /** How near counts as a hit: about a finger's width, however large the map. */
  get #reach(): number {
    return Math.max(0.7, this.painter.columns / 128, this.painter.rows / 96);
  }

  doorAt(point: Point): Door | undefined {
    let nearest: Door | undefined, least = this.#reach;
    for (const door of this.doors) {
      for (const cell of door.cells) {
        const gap = this.#gap(cell, point);
        if (gap < least) [nearest, least] = [door, gap];
      }
    }
    return nearest;
  }

  /** The cells within a radius of a point, but for those of doors and between floors. */
  #cellsNear(point: Point, radius: number): Site[] {
    const { columns, rows } = this.painter, { layout } = this.live, cells = [];
    const from = (middle: number): number => Math.max(0, Math.floor(middle - radius));
    for (let y = from(point.y); y < Math.min(rows, point.y + radius); y++) {
      for (let x = from(point.x); x < Math.min(columns, point.x + radius); x++) {
        const site = y * columns + x;
        if (this.#gap(site, point) <= radius && !this.#doorCells.has(site) &&
            layout.cell(site).y < layout.height) cells.push(site);
      }
    }
    return cells;
  }

  /** One stroke is one edit, so that a flow field is repaired once. */
  brush(tool: keyof typeof BRUSH_COSTS, from: Point, to: Point): void {
    const radius = Math.max(0.75, this.#reach * (tool === "mud" ? 2 : 0.7));
    const steps = Math.ceil(2 * Math.hypot(to.x - from.x, to.y - from.y)) || 1;
    const cells = new Set<Site>();
    for (let i = 0; i <= steps; i++) {
      const x = from.x + (to.x - from.x) * i / steps, y = from.y + (to.y - from.y) * i / steps;
      for (const site of this.#cellsNear({ x, y }, radius)) {
        if (tool !== "mud" || isLand(this.live, site)) cells.add(site);
      }
    }
    const edits: Edit[] = [...cells].map((site) => ({ site, cost: BRUSH_COSTS[tool] }));
    this.live.edit(edits);
    for (const site of cells) this.painter.repaint(site);
  }

  /** Plants the flag, or takes it up. */
  rally(point: Point): void {
    const { flag } = this.crowd, reach = this.#reach;
    if (flag !== NO_SITE && this.#gap(flag, point) < 1.5 * reach) return this.crowd.rally(NO_SITE);
    const [site] = this.#cellsNear(point, 2 * reach).filter((cell) => this.live.isOpen(cell))
      .sort((one, other) => this.#gap(one, point) - this.#gap(other, point));
    if (site !== undefined) this.crowd.rally(site);
  }
}
