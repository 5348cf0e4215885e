// Units that go between beacons and places of their own, or else follow a flow field to a flag.
import { type FlowField, type LiveMap, NO_SITE, type Site, WATER } from "pathbake";

const BEACONS = 6;
const PLANNING_MS = 5; // of each frame
const PATIENCE = 5; // seconds that a unit waits for a way to open
const NEW = -1; // in place of a revision

export interface Unit {
  /** It is on its way between these two, which are the same while it waits. */
  at: Site;
  next: Site;
  progress: number;
  readonly speed: number;
  beacon: number;
  goal: Site;
  /** Backwards, so that the next site is the last. */
  path: Site[];
  /** The map's, when the path was found. */
  revision: number;
  isCutOff: boolean;
  waited: number;
}

function pick<T>(items: readonly T[]): T {
  return items[Math.floor(Math.random() * items.length)];
}

/** The open land that the most of a few samples can reach. */
function findMainland(live: LiveMap): Site[] {
  const open = [...Array(live.layout.sites).keys()].filter((site) => live.isOpen(site));
  const land = open.filter((site) => live.cellCost(site) !== WATER);
  const places = land.length ? land : open;
  if (!places.length) throw new Error("its map has no open cell");
  const flow = live.flowField([]);
  let largest: Site[] = [];
  for (let i = 0; i < 8 && largest.length < places.length / 2; i++) {
    flow.aim(pick(places));
    const reached = places.filter((site) => flow.next(site) !== NO_SITE);
    if (reached.length > largest.length) largest = reached;
  }
  flow.dispose();
  return largest;
}

export class Crowd {
  readonly units: Unit[];
  readonly beacons: Site[];
  flag = NO_SITE;
  paths = 0;
  planningMs = 0;
  readonly #places: Site[];
  #flow: FlowField | undefined;
  #revision: number;
  #turn = 0;

  constructor(readonly live: LiveMap, count: number) {
    this.#places = findMainland(live);
    this.#revision = live.revision;
    this.beacons = [...Array(BEACONS).keys()].map((i) => this.#placeBeacon(i));
    const pace = Math.max(3, Math.max(live.layout.width, live.layout.height) / 16);
    this.units = Array.from({ length: count }, (_, i) => {
      const at = pick(this.#places), beacon = i % BEACONS;
      return {
        at, next: at, progress: 0, speed: pace * (0.7 + 0.6 * Math.random()), beacon,
        goal: this.beacons[beacon], path: [], revision: NEW, isCutOff: false, waited: 0,
      };
    });
  }

  /** They stand in a ring. */
  #placeBeacon(index: number): Site {
    const { width, sites } = this.live.layout, angle = 2 * Math.PI * (index + 0.1) / BEACONS;
    const x = width * (0.5 + 0.42 * Math.cos(angle));
    const y = sites / width * (0.5 + 0.4 * Math.sin(angle));
    const gap = (site: Site): number => (site % width - x) ** 2 + (site / width - y) ** 2;
    return this.#places.reduce((best, site) => gap(site) < gap(best) ? site : best);
  }

  /** Calls everyone to a site, or with NO_SITE lets them go. */
  rally(site: Site): void {
    this.flag = site;
    this.#flow?.dispose();
    this.#flow = site === NO_SITE ? undefined : this.live.flowField(site);
    for (const unit of this.units) this.#forgetPath(unit);
  }

  advance(seconds: number): void {
    if (this.#revision !== this.live.revision) {
      this.#revision = this.live.revision;
      for (const unit of this.units) {
        if (!this.live.isOpen(unit.at)) this.#respawn(unit);
        if (!this.#canStep(unit.at, unit.next)) this.#forgetPath(unit).next = unit.at;
      }
    }
    if (!this.#flow) this.#plan();
    for (const unit of this.units) this.#walk(unit, seconds);
  }

  #canStep(from: Site, to: Site): boolean {
    return this.live.checkPath([from, to]).length === 2;
  }

  #forgetPath(unit: Unit): Unit {
    unit.path = [];
    unit.revision = NEW;
    return unit;
  }

  #respawn(unit: Unit): void {
    let site = pick(this.#places);
    for (let i = 0; i < 20 && !this.live.isOpen(site); i++) site = pick(this.#places);
    this.#forgetPath(unit).at = unit.next = site;
  }

  /** Those without a path go first. The rest ask in turn, since a better one may have opened. */
  #plan(): void {
    const { units } = this, start = performance.now();
    const hasTime = (): boolean => performance.now() - start < PLANNING_MS, before = this.paths;
    for (const unit of units) {
      if (unit.revision === NEW && hasTime()) this.#findPath(unit);
    }
    for (let i = 0; i < units.length; i++, this.#turn = (this.#turn + 1) % units.length) {
      if (units[this.#turn].revision === this.#revision) continue;
      if (!hasTime()) break;
      this.#findPath(units[this.#turn]);
    }
    if (this.paths > before) this.planningMs += performance.now() - start;
  }

  #findPath(unit: Unit): void {
    const { outcome, sites } = this.live.path(unit.next, unit.goal, { nearest: true });
    if (outcome === "start-blocked") return this.#respawn(unit);
    unit.path = sites.reverse();
    unit.path.pop();
    unit.isCutOff = outcome !== "ok";
    unit.revision = this.#revision;
    this.paths++;
  }

  #walk(unit: Unit, seconds: number): void {
    const { width } = this.live.layout, step = Math.abs(unit.next - unit.at);
    const effort = (step === 1 || step === width ? 1 : Math.SQRT2) *
      Math.min(Math.max(this.live.cellCost(unit.at), 1), 8);
    unit.waited = step ? 0 : unit.waited + seconds;
    unit.progress = step ? unit.progress + unit.speed * seconds / effort : 1;
    for (; unit.progress >= 1; unit.progress--) {
      unit.at = unit.next;
      if (this.#flow) this.#followFlow(unit, this.#flow);
      else this.#followPath(unit);
    }
  }

  #followFlow(unit: Unit, flow: FlowField): void {
    const next = flow.next(unit.at);
    unit.isCutOff = next === NO_SITE;
    if (next === unit.at) this.#respawn(unit);
    else if (!unit.isCutOff) unit.next = next;
  }

  #followPath(unit: Unit): void {
    const next = unit.path.pop();
    if (next !== undefined) {
      if (unit.revision === this.#revision || this.#canStep(unit.at, next)) unit.next = next;
      else this.#forgetPath(unit);
    } else if (unit.at === unit.goal || unit.waited > PATIENCE) {
      const goesHome = unit.goal === this.beacons[unit.beacon];
      if (!goesHome) unit.beacon = Math.floor(Math.random() * BEACONS);
      unit.goal = goesHome ? pick(this.#places) : this.beacons[unit.beacon];
      this.#forgetPath(unit).waited = 0;
    }
  }
}
