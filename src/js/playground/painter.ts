// Draws the map on one canvas, cell by cell as it changes, and the crowd on another in each frame.
import { BLOCKED, type LiveMap, NO_SITE, type Site, WATER } from "pathbake";
import type { Crowd } from "./crowd.js";
import { type Door, standsAlone } from "./doors.js";

const GROUND = "#0d1322", HOUSE = "#202b47", ROOF_EDGE = "#34446d", TREE = "#1f5b4b";
const RIVER = "#0f3558", DRAWN_WALL = "#e8eefc", OPEN = "#3ddc97", SHUT = "#ff4d5e";
const BEACON_COLOURS = ["#ffb347", "#ff6fae", "#b18cff", "#54b8ff", "#52e5d5", "#d3ee5c"];
const RALLIED = "#ffc15e", CUT_OFF = "#778199";

/** A unit as it is seen, in cells: it eases towards its place, and its tail lags behind. */
interface Streak {
  x: number;
  y: number;
  tailX: number;
  tailY: number;
  readonly offsetX: number;
  readonly offsetY: number;
}

function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser can't draw on a canvas");
  return context;
}

export class Painter {
  /** Floors lie one under another, so these are the rows of all. */
  readonly rows: number;
  readonly columns: number;
  readonly #live: LiveMap;
  readonly #ground: CanvasRenderingContext2D;
  readonly #top: CanvasRenderingContext2D;
  readonly #scale: number;
  readonly #streaks: Streak[];
  readonly #drawn = new Set<Site>();

  constructor(ground: HTMLCanvasElement, top: HTMLCanvasElement, readonly crowd: Crowd,
              readonly doors: readonly Door[]) {
    this.#live = crowd.live;
    this.columns = this.#live.layout.width;
    this.rows = this.#live.layout.sites / this.columns;
    this.#scale = Math.max(1, Math.floor(2400 / Math.max(this.columns, this.rows)));
    ground.width = this.columns * this.#scale;
    ground.height = this.rows * this.#scale;
    this.#ground = contextOf(ground);
    this.#top = contextOf(top);
    this.#ground.scale(this.#scale, this.#scale);
    this.#ground.fillStyle = GROUND;
    this.#ground.fillRect(0, 0, this.columns, this.rows);
    for (let site = 0; site < this.#live.layout.sites; site++) {
      if (this.#live.cellCost(site) !== 1) this.#paintCell(site);
    }
    const offset = (): number => 0.5 + 0.8 * (Math.random() - 0.5);
    this.#streaks = crowd.units.map(() =>
      ({ x: NaN, y: NaN, tailX: NaN, tailY: NaN, offsetX: offset(), offsetY: offset() }));
  }

  /** Shows a cell that the user has changed. */
  repaint(site: Site): void {
    this.#drawn.add(site);
    this.#paintCell(site);
  }

  #paintCell(site: Site): void {
    const pen = this.#ground, cost = this.#live.cellCost(site);
    const x = site % this.columns, y = Math.floor(site / this.columns);
    const fill = (colour: string, left = 0, top = 0, width = 1, height = 1): void => {
      pen.fillStyle = colour;
      pen.fillRect(x + left, y + top, width, height);
    };
    fill(cost === WATER ? RIVER : GROUND);
    if (cost !== BLOCKED) {
      if (cost > 1) fill(`rgb(168 118 60 / ${Math.min(0.6, 0.12 + 0.2 * Math.log(cost))})`);
    } else if (this.#drawn.has(site)) {
      fill(DRAWN_WALL);
    } else if (standsAlone(this.#live, site)) {
      pen.fillStyle = TREE;
      pen.beginPath();
      pen.arc(x + 0.5, y + 0.5, 0.5, 0, 2 * Math.PI);
      pen.fill();
    } else {
      fill(HOUSE);
      const isEdge = (step: number): boolean =>
        this.#scale >= 6 && this.#live.cellCost(site + step) !== BLOCKED;
      if (isEdge(-this.columns)) fill(ROOF_EDGE, 0, 0, 1, 0.25);
      if (isEdge(-1)) fill(ROOF_EDGE, 0, 0, 0.25, 1);
    }
  }

  paintFrame(seconds: number, clock: number): void {
    const pen = this.#top, { canvas } = pen, { flag, beacons } = this.crowd;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    pen.setTransform(width / this.columns, 0, 0, height / this.rows, 0, 0);
    pen.clearRect(0, 0, this.columns, this.rows);
    const pixel = this.columns / canvas.clientWidth;
    this.#paintUnits(seconds, pixel);
    for (const door of this.doors) this.#paintDoor(door, pixel);
    if (flag !== NO_SITE) this.#paintBeacon(flag, RALLIED, clock, 1.5 * pixel);
    else beacons.forEach((site, i) => this.#paintBeacon(site, BEACON_COLOURS[i], clock, pixel));
  }

  #paintUnits(seconds: number, pixel: number): void {
    const pen = this.#top, { columns } = this, { units, flag } = this.crowd;
    const near = 1 - Math.exp(-25 * seconds), far = 1 - Math.exp(-12 * seconds);
    pen.lineCap = "round";
    pen.lineWidth = Math.max(2 * pixel, Math.min(0.42, 4 * pixel));
    pen.globalAlpha = 0.85;
    units.forEach(({ at, next, progress, speed, beacon, isCutOff }, i) => {
      const streak = this.#streaks[i], row = Math.floor(at / columns);
      const x = at % columns + (next % columns - at % columns) * progress + streak.offsetX;
      const y = row + (Math.floor(next / columns) - row) * progress + streak.offsetY;
      if (!(Math.abs(x - streak.x) + Math.abs(y - streak.y) < 2 + speed / 4)) {
        Object.assign(streak, { x, y, tailX: x, tailY: y }); // it is new, or has taken a link
      }
      streak.x += (x - streak.x) * near;
      streak.y += (y - streak.y) * near;
      streak.tailX += (streak.x - streak.tailX) * far;
      streak.tailY += (streak.y - streak.tailY) * far;
      pen.strokeStyle = isCutOff ? CUT_OFF : flag === NO_SITE ? BEACON_COLOURS[beacon] : RALLIED;
      pen.beginPath();
      pen.moveTo(streak.tailX, streak.tailY);
      pen.lineTo(streak.x + 0.01, streak.y);
      pen.stroke();
    });
    pen.globalAlpha = 1;
  }

  #paintDoor(door: Door, pixel: number): void {
    const pen = this.#top, isShut = door.isShut();
    pen.fillStyle = isShut ? SHUT : OPEN;
    pen.globalAlpha = isShut ? 1 : 0.55;
    pen.beginPath();
    for (const cell of door.cells) {
      const rim = isShut ? pixel : 0;
      pen.rect(cell % this.columns - rim, Math.floor(cell / this.columns) - rim, 1 + 2 * rim,
        1 + 2 * rim);
    }
    pen.fill();
    pen.globalAlpha = 1;
  }

  #paintBeacon(site: Site, colour: string, clock: number, pixel: number): void {
    const pen = this.#top, phase = clock / 1.6 % 1;
    const ring = (radius: number): void => {
      pen.beginPath();
      pen.arc(site % this.columns + 0.5, Math.floor(site / this.columns) + 0.5, radius * pixel, 0,
        2 * Math.PI);
    };
    pen.strokeStyle = colour;
    pen.fillStyle = GROUND;
    pen.lineWidth = 3 * pixel;
    ring(7);
    pen.fill();
    pen.stroke();
    pen.lineWidth = 1.5 * pixel;
    pen.globalAlpha = 1 - phase;
    ring(8 + 16 * phase);
    pen.stroke();
    pen.globalAlpha = 1;
  }
}
