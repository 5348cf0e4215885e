import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { ANY_HEADING, LiveMap, NO_SITE, PathbakeError, Table } from "pathbake";
import { fails, near, open } from "./common.mjs";

for (const name of ["marsh", "islands", "roads"]) {
  test(`every kind of query on ${name} gives the known lengths`, () => {
    const table = open(name), { layout } = table, live = new LiveMap(table);
    const trips = readFileSync(`${name}-queries.csv`, "utf8").trim().split("\n").slice(1)
      .map((line) => line.split(",").map((field) => Number(field.replace(/^(inf)?$/, "Infinity"))))
      .map((row) => layout.isGrid
        ? [layout.site(row[0], row[1]), layout.site(row[2], row[3]), row[4]]
        : [layout.nodeSite(row[0]), layout.nodeSite(row[1]), row[2]]);
    assert.equal(trips.length, 100);
    const starts = trips.map(([from]) => from), cursors = table.cursors(trips.length);
    const costs = table.costs(starts, Int32Array.from(trips, ([, to]) => to));
    const paths = trips.map(([from, to, length], i) => {
      const path = table.path(from, to), turns = table.turns(from, to);
      for (const cost of [path.cost, turns.cost, costs[i], table.cost(from, to),
        table.costs(starts, to)[i], live.path(from, to).cost]) near(cost, length);
      for (const outcome of [path.outcome, table.reach(from, to), cursors.start(i, from, to)]) {
        assert.equal(outcome, length < Infinity ? "ok" : "no-path");
      }
      if (length === Infinity) return [];
      assert.deepEqual([path.sites[0], path.sites.at(-1)], [from, to]);
      assert.equal(table.next(from, to), path.sites[1] ?? to);
      near(live.checkPath(path.sites).cost, length);
      near(live.checkPath(turns.sites, { turns: true }).cost, length);
      return path.sites;
    });
    const walks = starts.map((from) => [from]);
    for (let sites; (sites = cursors.stepAll()).some((site) => site !== NO_SITE);) {
      sites.forEach((site, i) => site === NO_SITE || walks[i].push(site));
    }
    walks.forEach((walk, i) => {
      near(live.checkPath(walk).cost, paths[i].length ? trips[i][2] : 0);
      assert.equal(walk.at(-1), paths[i].at(-1) ?? starts[i]);
    });
  });
}

test("a path round the room's wall, in each form", () => {
  const table = open("room"), cursors = table.cursors(2);
  assert.deepEqual({ ...table.layout },
    { isGrid: true, sites: 15, width: 5, height: 3, floors: 1 });
  const { sites } = table.path(0, 4), smooth = table.smooth(sites);
  assert.deepEqual(table.turns(10, 14).sites, [10, 14]);
  assert.deepEqual(smooth.sites, [0, 11, 13, 4]);
  near(smooth.cost, 2 + 2 * Math.hypot(1, 2));
  assert.deepEqual(table.smooth([0, 2]), { cost: Infinity, sites: [0, 2] });
  assert.deepEqual([table.lineCost(10, 14), table.lineCost(0, 4)], [4, Infinity]);
  assert.equal(table.nearest(0, 2), 1);
  cursors.start(1, 10, 12);
  assert.deepEqual([0, 1, 1, 1].map((unit) => cursors.step(unit)), [NO_SITE, 11, 12, NO_SITE]);
});

test("a graph's nodes keep their ids and names", () => {
  const named = open("names"), live = new LiveMap(named), { layout } = open("ids");
  named.dispose();
  const { sites } = live.path(live.layout.nodeSite("Rome"), live.layout.nodeSite("Malmö"));
  assert.deepEqual(sites.map((site) => live.layout.node(site)), ["Rome", "Malmö"]);
  for (const id of [77, 2n ** 53n + 1n]) assert.equal(layout.node(layout.nodeSite(id)), id);
  assert.deepEqual([layout.nodeSite(0), layout.nodeSite("Rome")], [NO_SITE, NO_SITE]);
  fails("argument", /safe integer/, () => layout.nodeSite(2 ** 53));
  fails("disposed", /the table/, () => named.layout.nodeSite("Rome"));
});

test("a place may have a heading, or any", () => {
  const table = open("turning"), { layout } = table, goal = layout.site(4, 2, ANY_HEADING);
  assert.deepEqual([ANY_HEADING, 0, 1].map((way) => table.cost(layout.site(0, 2, way), goal)),
    [4, 4, 5]);
  assert.equal(open("room").layout.site(0, 0, ANY_HEADING), NO_SITE);
});

test("a query without a path says why", () => {
  const table = open("room");
  assert.deepEqual(table.path(0, 2), { outcome: "goal-blocked", cost: Infinity, sites: [] });
  assert.equal(table.reach(2, 0), "start-blocked");
  assert.equal(table.reach(0, table.layout.site(5, 0)), "out-of-bounds");
  assert.equal(table.next(0, 15), NO_SITE);
});

test("a table comes from any view of bytes, and keeps its own copy", () => {
  const file = readFileSync("room.pbt"), padded = new Uint8Array(file.length + 3);
  padded.set(file, 3);
  const tables = [new Table(new DataView(padded.buffer, 3)), new Table(padded.slice(3).buffer)];
  padded.fill(0);
  for (const table of tables) assert.equal(table.cost(10, 14), 4);
});

test("a damaged table is an error, wherever the damage is", () => {
  const file = readFileSync("room.pbt");
  fails("format", /not a/, () => new Table(readFileSync("room.map")));
  fails("damaged", /truncated/, () => new Table(file.subarray(0, file.length - 9)));
  for (let at = 0; at < file.length; at++) {
    assert.throws(() => new Table(file.subarray(0, at)), PathbakeError);
    assert.throws(() => new Table(file.map((byte, i) => i === at ? ~byte : byte)), PathbakeError);
  }
});

test("what is not a site is refused, and not rounded", () => {
  const table = open("room");
  for (const value of [1.5, NaN, 2 ** 32, undefined, null, "3", 3n, [1, 1]]) {
    const site = /** @type {number} */ (value);
    fails("argument", /^from must be a whole number/, () => table.path(site, 0));
    fails("argument", /^each start must be/, () => table.costs([0, site], 0));
    fails("argument", /^x must be/, () => table.layout.site(site, 0));
  }
  fails("argument", /length of to must be 2, not 1/, () => table.costs([0, 1], [0]));
  fails("argument", /unit must be below 2/, () => table.cursors(2).step(2));
  fails("argument", /a cell of the grid of 5 x 3/, () => table.layout.cell(NO_SITE));
  // @ts-expect-error: a name is not the file's bytes
  fails("argument", /a file's bytes, not "room.pbt"/, () => new Table("room.pbt"));
  fails("memory", /out of memory/, () => table.cursors(2 ** 30));
});
