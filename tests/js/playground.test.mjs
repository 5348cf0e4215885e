// The playground in headless Chromium. The test turns its clock, so a slow machine can't matter.
import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @type {import("playwright-core").Browser} */
let browser;
/** @type {import("playwright-core").Page} */
let page;
/** @type {string[]} */
const complaints = [];
const FEW = 30; // whose own goals lie under a new wall

/** @typedef {import("../../src/js/playground/level.js").Level} Level */
/** @typedef {{level: Level, frame: (now: number) => void}} Globals */

before(async () => {
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"],
  });
  page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(300_000);
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => complaints.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || complaints.push(request.url()));
  await page.addInitScript("window.requestAnimationFrame = (frame) => window.frame = frame");
  await page.goto(pathToFileURL("node_modules/pathbake/dist/playground.html").href);
});
after(() => browser.close());
afterEach(() => assert.deepEqual(complaints, []));

/** Plays for a second, between times when everyone has a fresh path. */
async function play() {
  const { inWalls, ...figures } = await page.evaluate(() => {
    const { level: { crowd, live }, frame } =
      /** @type {Globals} */ (/** @type {unknown} */ (window));
    const { units } = crowd, plan = () => {
      const isStale = () => units.some((unit) => unit.revision !== live.revision);
      for (let i = 0; i < 50_000 && crowd.flag < 0 && isStale(); i++) crowd.advance(0);
    };
    let inWalls = 0;
    plan();
    for (let i = 0; i < 10; i++) {
      crowd.advance(0.1);
      inWalls += units.filter(({ at, next }) => !live.isOpen(at) || !live.isOpen(next)).length;
    }
    plan();
    frame(0);
    const [north, south] = [20, 100].map((top) => units.filter(({ path }) =>
      [0, 1, 2].some((row) => path.includes(live.layout.site(114, top + row)))).length);
    return { inWalls, north, south, cutOff: units.filter((unit) => unit.isCutOff).length };
  });
  assert.equal(inWalls, 0);
  return figures;
}

/** Moves the mouse to a cell of the town. @param {number} x @param {number} y */
async function pointAt(x, y) {
  const box = await page.evaluate(() => document.querySelector("#stage")?.getBoundingClientRect());
  assert.ok(box);
  await page.mouse.move(box.x + (x + 0.5) / 192 * box.width, box.y + (y + 0.5) / 128 * box.height);
}

/** @param {...[number, number]} cells */
async function drag(...cells) {
  await pointAt(...cells[0]);
  await page.mouse.down();
  for (const cell of cells) await pointAt(...cell);
  await page.mouse.up();
}

/** @param {string} selector */
const press = (selector) => page.dispatchEvent(selector, "click");

/** @param {string} selector @param {string} text */
const shown = (selector, text) => page.waitForSelector(`${selector}:has-text("${text}")`);

test("2,000 units find new ways as doors shut and walls rise", async () => {
  const free = await play();
  assert.ok(free.north > 200 && free.south > 200 && !free.cutOff, JSON.stringify(free));
  await shown("#units", (2000).toLocaleString("en"));
  const painted = await page.evaluate(() => {
    const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("#crowd"));
    return canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data
      .filter((value, i) => i % 4 === 3 && value > 128).length;
  });
  assert.ok(painted && painted > 5000, `${painted} pixels`);

  await drag([114, 101]); // the south bridge's door
  const detour = await play();
  assert.ok(detour.north > free.north + 100 && !detour.south && detour.cutOff < FEW,
    JSON.stringify(detour));

  await drag([111, 15], [111, 27]); // a wall across the north bridge
  const parted = await play();
  assert.ok(parted.cutOff > 500, JSON.stringify(parted));

  await press("[value=clear]");
  await drag([108, 60], [119, 60]); // a causeway
  assert.ok((await play()).cutOff < FEW);
});

test("a rally leads everyone along a flow field, but not through shut doors", async () => {
  await press("#reset");
  await press("[value=rally]");
  await drag([108, 60]);
  assert.equal((await play()).cutOff, 0);
  await press("#shut");
  const shut = await play();
  assert.ok(shut.cutOff > 700, JSON.stringify(shut));
  await press("#open");
  assert.equal((await play()).cutOff, 0);
});

test("the user's table is played, or refused with the reason", async () => {
  await page.setInputFiles("#file", "keep.pbt");
  await shown("#name", "keep.pbt: a grid of 5 x 1 x 2 cells");
  await press("#shut");
  assert.equal(await page.evaluate("level.live.isShut('trésor')"), true);
  await page.setInputFiles("#file", "roads.pbt");
  await shown("#problem", "roads.pbt: this page draws only grids");
  await page.setInputFiles("#file",
    { name: "<b>.pbt", mimeType: "text/plain", buffer: Buffer.alloc(200) });
  await shown("#problem", "<b>.pbt: ");
  await play();
  await shown("#name", "keep.pbt");
});
