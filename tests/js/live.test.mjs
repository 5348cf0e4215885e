import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { BLOCKED, LiveMap, NO_SITE, WATER } from "pathbake";
import { fails, near, open } from "./common.mjs";

test("each kind of edit changes the answers", () => {
  const live = new LiveMap(open("room")), before = live.revision, old = live.path(10, 14).sites;
  live.fill({ x: 2, y: 2 });
  assert.ok(live.revision > before);
  assert.equal(live.path(10, 14).outcome, "no-path");
  assert.deepEqual(live.checkPath(old), { length: 2, cost: 1 });
  assert.deepEqual([live.isOpen(12), live.cellCost(12), live.lineCost(10, 14)],
    [false, BLOCKED, Infinity]);
  assert.equal(live.nearest(10, 14), 11);
  assert.deepEqual(live.path(10, 14, { nearest: true }),
    { outcome: "nearest", cost: 1, sites: [10, 11] });
  live.setLink(11, 13, 0.5);
  assert.deepEqual([live.linkCost(11, 13), live.linkCost(13, 11)], [0.5, Infinity]);
  assert.deepEqual(live.path(10, 14), { outcome: "ok", cost: 2.5, sites: [10, 11, 13, 14] });
  live.setLink(11, 13, Infinity);
  live.patch({ x: 2, y: 1, width: 2, height: 2 }, new Float32Array([0, 1, 3, 2]));
  near(live.path(10, 14).cost, 7);
  live.edit([{ site: 12, cost: 1 }, { site: 0, cost: WATER }]);
  near(live.path(10, 14).cost, 5);
  assert.equal(live.cellCost(0), WATER);
  live.restore({ x: 0, y: 0, width: 5, height: 3 });
  assert.deepEqual(live.path(10, 14, { turns: true }).sites, [10, 14]);
  assert.deepEqual(live.path(0, 4, { smooth: true }).sites, [0, 11, 13, 4]);
  assert.equal(live.checkPath([0, 11, 13, 4], { smooth: true }).length, 4);
  assert.deepEqual(live.wouldCut({ x: 2, y: 2 }, [3, 0, 9, 1], 4), [1, 3]);
  assert.deepEqual(live.wouldCut({ x: 2, y: 2 }, [0, 0], [4, 1]), [0]);
});

test("a graph's arcs are edited", () => {
  const live = new LiveMap(open("roads"));
  live.edit([{ site: 0, to: 143, cost: 2 }]);
  assert.deepEqual(live.path(0, 143).sites, [0, 143]);
  fails("argument", /graph of 144 nodes/, () => live.fill({ x: 0, y: 0 }));
});

test("doors and floors come from the table", () => {
  const live = new LiveMap(open("keep")), { layout } = live, door = layout.site(2, 0, 1);
  assert.deepEqual([layout.width, layout.height, layout.floors], [5, 1, 2]);
  assert.deepEqual(layout.cell(door), { x: 2, y: 0, floor: 1 });
  assert.deepEqual([...live.doors], [["trésor", [door]]]);
  const cost = () => live.path(layout.site(4, 0), layout.site(4, 0, 1)).cost;
  near(cost(), 11);
  live.setDoor("trésor", true);
  assert.deepEqual([live.isShut("trésor"), cost()], [true, Infinity]);
  live.setDoor("trésor", false);
  live.fill({ x: 1, y: 0, floor: 1 }, 2);
  near(cost(), 12);
  assert.equal(live.cellCost(layout.site(1, 0)), 1);
  fails("argument", /cellar/, () => live.setDoor("cellar", true));
  fails("argument", /1 x 3 at 0,0/, () => live.fill({ x: 0, y: 0, height: 3 }));
});

test("a grid without a table follows each rule", () => {
  /** @param {Partial<import("pathbake").Grid>} grid */
  const across = (grid) => new LiveMap({ width: 2, height: 2, ...grid }).path(0, 3).cost;
  near(across({}), Math.SQRT2);
  near(across({ moves: 4 }), 2);
  near(across({ moves: "hex-even-r" }), 1);
  near(across({ diagonal: 1.5 }), 1.5);
  near(across({ aspect: 2 }), Math.sqrt(5));
  near(across({ costs: [1, 0, 1, 1] }), 2);
  near(across({ costs: [1, 0, 1, 1], corners: "one" }), Math.SQRT2);
  near(across({ costs: [1, 9, 9, 3], stepCost: "enter" }), 3 * Math.SQRT2);
  near(across({ forbidden: [[0, 3]] }), 2);
  near(across({ agentSize: 2 }), Infinity);
  const floors = new LiveMap({ width: 1, height: 1, floors: 2, costs: [1, 7] });
  assert.equal(floors.cellCost(floors.layout.site(0, 0, 1)), 7);
});

test("a search spans calls while other queries go on", () => {
  const live = new LiveMap({ width: 64, height: 64 }), searcher = live.searcher();
  live.fill({ x: 30, y: 0, height: 60 }, 50);
  let calls = 1, path;
  for (; (path = searcher.path(0, 63, { budget: 50 })).outcome === "over-budget"; calls++) {
    live.path(1, 2);
  }
  assert.ok(calls > 5 && searcher.expansions <= 50 * calls && searcher.expansions > 250);
  assert.equal(path.cost, live.path(0, 63).cost);
});

test("a flow field is repaired, and aimed", () => {
  const live = new LiveMap(open("room")), flow = live.flowField(14);
  assert.deepEqual([flow.next(10), flow.cost(10), flow.next(14)], [11, 4, 14]);
  live.fill({ x: 2, y: 2 });
  assert.deepEqual([flow.next(10), flow.cost(10)], [NO_SITE, Infinity]);
  flow.aim([14, 0]);
  const { next, costs } = flow.read();
  assert.deepEqual([next.length, next[10], costs[10], next[2], costs[13]], [15, 5, 2, NO_SITE, 1]);
});

test("bad input is an error that changes nothing", () => {
  const live = new LiveMap({ width: 3, height: 3, moves: 4 }), { revision } = live;
  fails("argument", /negative/, () => live.fill({ x: 0, y: 0 }, -1));
  fails("argument", /3 x 3 cells, not 2 x 1 at 2,0/, () => live.fill({ x: 2, y: 0, width: 2 }));
  fails("argument", /length of costs must be 1/, () => live.patch({ x: 0, y: 0 }, [1, 1]));
  fails("argument", /smoothing can't be used/, () => live.path(0, 1, { smooth: true }));
  fails("argument", /budget must be 1 or more/, () => live.path(0, 1, { budget: 0 }));
  fails("argument", /outside the map/, () => live.flowField(9));
  fails("argument", /must be 4, not 1/, () => new LiveMap({ width: 2, height: 2, costs: [1] }));
  // @ts-expect-error: there is no such rule
  fails("argument", /"agent_size"/, () => new LiveMap({ width: 2, height: 2, agent_size: 2 }));
  // @ts-expect-error: a cell must not be blocked for want of a cost
  fails("argument", /each cost must be a number/, () => live.edit([{ site: 0 }]));
  fails("limit", /cells/, () => new LiveMap({ width: 2 ** 16, height: 2 ** 16 }));
  assert.equal(live.revision, revision);
  assert.equal(live.path(0, 2).cost, 2);
});

test("objects are disposed in any order, and then refuse calls", () => {
  const table = open("room"), live = new LiveMap(table), cursors = table.cursors(1);
  const searcher = live.searcher(), flow = live.flowField(14);
  /** @type {[import("pathbake").Table | LiveMap | typeof flow | typeof searcher | typeof cursors,
   *          () => number][]} */
  const users = [
    [table, () => table.cost(10, 14)],
    [live, () => live.path(10, 14).cost],
    [cursors, () => cursors.start(0, 3, 4) && cursors.step(0)],
    [searcher, () => searcher.path(10, 14).cost],
    [flow, () => flow.cost(10)],
  ];
  users.forEach(([disposed, use], i) => {
    disposed[Symbol.dispose]();
    disposed.dispose();
    open("marsh"); // takes over any memory that was freed
    fails("disposed", /has been disposed/, use);
    for (const [, other] of users.slice(i + 1)) assert.equal(other(), 4);
  });
  fails("disposed", /the table/, () => new LiveMap(table));
});

test("memory comes back, from disposal or else from the collector", async () => {
  // Twelve of these would not fit in the module's 2 GiB.
  const table = open("room"), tooMany = 12, units = 1_500_000;
  for (let i = 0; i < tooMany; i++) table.cursors(units).dispose();
  for (let i = 0; i < tooMany; i++) {
    table.cursors(units);
    await setImmediate();
    /** @type {() => void} */ (globalThis.gc)();
  }
  assert.equal(table.cost(10, 14), 4);
});
