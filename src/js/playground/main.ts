// The page's controls, and its loop.
import { BRUSH_COSTS, Level, type Point } from "./level.js";

/** The table of maps/town.map, in Base64, from build.js. */
declare const TOWN: string;

const HINTS = {
  wall: "Drag to build a wall.",
  mud: `Drag to spread mud, which costs ${BRUSH_COSTS.mud} times as much to cross.`,
  clear: "Drag to clear the ground, even through houses and water.",
  rally: "Click to call everyone along a flow field. Click the ring to stop.",
};

function element<T extends HTMLElement>(selector: string): T {
  return document.querySelector(selector) as T;
}

const stage = element("#stage"), problem = element("#problem");
const picker = element<HTMLInputElement>("#file");
const tool = (): keyof typeof HINTS =>
  element<HTMLInputElement>("#tools :checked").value as keyof typeof HINTS;

function open(name: string, bytes: Uint8Array): Level {
  const opened = new Level(name, bytes, element("#ground"), element("#crowd"));
  stage.style.setProperty("--aspect", String(opened.painter.columns / opened.painter.rows));
  element("#name").textContent = `${name}: a ${opened.live.layout}`;
  Object.assign(window, { level: opened }); // to play with in the console
  return opened;
}

let level = open("town.pbt", Uint8Array.from(atob(TOWN), (letter) => letter.charCodeAt(0)));

/** Shows why something failed, until the next thing is tried. */
async function attempt(subject: string, action: () => unknown): Promise<void> {
  problem.hidden = true;
  try {
    await action();
  } catch (error) {
    problem.textContent = `${subject}: ${(error as Error).message}`;
    problem.hidden = false;
  }
}

function replaceLevel(name: string, bytes: Uint8Array): void {
  const old = level;
  level = open(name, bytes);
  old.dispose();
}

function load(file: File | undefined): void {
  if (!file) return;
  attempt(file.name, async () => replaceLevel(file.name, new Uint8Array(await file.arrayBuffer())));
}

function pointOf(event: PointerEvent): Point {
  const box = stage.getBoundingClientRect(), { columns, rows } = level.painter;
  return {
    x: (event.clientX - box.left) / box.width * columns,
    y: (event.clientY - box.top) / box.height * rows,
  };
}

let stroke: Point | undefined;

function brushTo(point: Point): void {
  const from = stroke ?? point, chosen = tool();
  stroke = point;
  if (chosen !== "rally") attempt("That edit", () => level.brush(chosen, from, point));
}

stage.onpointerdown = (event): void => {
  if (event.button !== 0) return;
  const point = pointOf(event), door = level.doorAt(point);
  stage.setPointerCapture(event.pointerId);
  if (door) attempt("That door", () => door.set(!door.isShut()));
  else if (tool() === "rally") attempt("That rally", () => level.rally(point));
  else brushTo(point);
};
stage.onpointermove = (event): void => {
  const door = stroke ? undefined : level.doorAt(pointOf(event));
  stage.style.cursor = door ? "pointer" : "";
  stage.title = door?.name ?? "";
  if (stroke) brushTo(pointOf(event));
};
stage.onlostpointercapture = (): void => {
  stroke = undefined;
};

for (const [button, shut] of [["#shut", true], ["#open", false]] as const) {
  element(button).onclick = () =>
    attempt("A door", () => level.doors.forEach((door) => door.set(shut)));
}
element("#reset").onclick = () => attempt(level.name, () => replaceLevel(level.name, level.bytes));
element("#load").onclick = () => picker.click();
picker.onchange = (): void => {
  load(picker.files?.[0]);
  picker.value = ""; // so that the same file can be loaded after another bake
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event): void => {
  event.preventDefault();
  load(event.dataTransfer?.files[0]);
};

function showFigures(): void {
  const { units, paths, planningMs } = level.crowd;
  const figures = {
    "#hint": HINTS[tool()],
    "#units": units.length.toLocaleString(),
    "#cut-off": units.filter((unit) => unit.isCutOff).length.toLocaleString(),
    "#paths": paths.toLocaleString(),
    "#each": paths ? `${Math.round(1000 * planningMs / paths).toLocaleString()} µs` : "–",
  };
  for (const [selector, text] of Object.entries(figures)) element(selector).textContent = text;
}
element("#tools").onchange = showFigures;
setInterval(showFigures, 250);
showFigures();

let lastFrame: number | undefined;
requestAnimationFrame(function frame(now: number): void {
  const seconds = Math.min(0.1, (now - (lastFrame ?? now)) / 1000);
  lastFrame = now;
  level.crowd.advance(seconds);
  level.painter.paintFrame(seconds, now / 1000);
  requestAnimationFrame(frame);
});
