// A table's own doors; or, if it has none, its bridges and the gaps in its thin walls.
import { BLOCKED, type LiveMap, type Site, WATER } from "pathbake";

export interface Door {
  readonly name: string;
  readonly cells: readonly Site[];
  isShut(): boolean;
  set(shut: boolean): void;
}

const WIDEST = 3;

export function isLand(live: LiveMap, site: Site): boolean {
  const cost = live.cellCost(site);
  return cost !== BLOCKED && cost !== WATER;
}

/** A blocked cell with no other beside it, such as a tree. */
export function standsAlone(live: LiveMap, site: Site): boolean {
  const { width } = live.layout;
  return [-1, 1, -width, width].every((step) => live.cellCost(site + step) !== BLOCKED);
}

/** The cells of a door that starts here, where `along` and `across` are steps between sites. */
function gapAt(live: LiveMap, first: Site, along: number, across: number): Site[] | undefined {
  if (!isLand(live, first) || isLand(live, first - along)) return undefined;
  const cells = [first];
  let end = first + along;
  for (; cells.length <= WIDEST && isLand(live, end); end += along) cells.push(end);
  if (cells.length > WIDEST) return undefined;
  const posts = [first - along, end];
  if (posts.every((post) => live.cellCost(post) === WATER)) {
    const span = (step: number): number => {
      let length = 0;
      while (posts.every((post) => live.cellCost(post + length * step) === WATER)) length++;
      return length;
    };
    return [0, 1].includes(span(-across) - span(across)) ? cells : undefined; // in the middle
  }
  // One post ends a thin wall, and the other may be a corner.
  const freeSides = posts.flatMap((post) => [post - across, post + across])
    .filter((side) => isLand(live, side));
  return freeSides.length >= 3 && !posts.some((post) => standsAlone(live, post)) &&
    cells.every((cell) => isLand(live, cell - across) && isLand(live, cell + across))
    ? cells : undefined;
}

export function findDoors(live: LiveMap): Door[] {
  const doors: Door[] = [...live.doors].map(([name, cells]) =>
    ({ name, cells, isShut: () => live.isShut(name), set: (shut) => live.setDoor(name, shut) }));
  const { width, sites } = live.layout, taken = new Set<Site>();
  for (let site = width; !live.doors.size && site < sites - width; site++) {
    const cells = site % width > 0 && site % width < width - WIDEST &&
      (gapAt(live, site, 1, width) ?? gapAt(live, site, width, 1));
    if (!cells || cells.some((cell) => taken.has(cell))) continue;
    cells.forEach((cell) => taken.add(cell));
    const costs = cells.map((cell) => live.cellCost(cell));
    doors.push({
      name: "", cells,
      isShut: () => live.cellCost(site) === BLOCKED,
      set: (shut) => live.edit(cells.map((cell, i) =>
        ({ site: cell, cost: shut ? BLOCKED : costs[i] }))),
    });
  }
  return doors;
}
