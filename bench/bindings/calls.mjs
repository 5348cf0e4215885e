// As calls.c.
import { readFileSync } from "node:fs";
import { LiveMap, Table } from "pathbake";

const ends = new Int32Array(Uint8Array.from(readFileSync(process.argv[3])).buffer);
const from = ends.filter((_, i) => i % 2 === 0), to = ends.filter((_, i) => i % 2 === 1);
const table = new Table(readFileSync(process.argv[2])), live = new LiveMap(table), n = from.length;
live.fill({ x: 114, y: 100, height: 3 });
const flow = live.flowField(to[0]);

/** @param {string} name @param {() => unknown} round */
function time(name, round) {
  let least = Infinity;
  for (const warm = performance.now() + 500; performance.now() < warm;) round(); // for the JIT
  for (let i = 0; i < 40; i++) {
    const start = performance.now();
    round();
    least = Math.min(least, performance.now() - start);
  }
  console.log(name, least / 1000 / n);
}

time("flow", () => { for (let i = 0; i < n; i++) flow.next(from[i]); });
time("next", () => { for (let i = 0; i < n; i++) table.next(from[i], to[i]); });
time("cost", () => { for (let i = 0; i < n; i++) table.cost(from[i], to[i]); });
time("costs", () => table.costs(from, to));
time("turns", () => { for (let i = 0; i < n; i++) table.turns(from[i], to[i]); });
time("path", () => { for (let i = 0; i < n; i++) table.path(from[i], to[i]); });
time("live", () => { for (let i = 0; i < n; i++) live.path(from[i], to[i]); });
