// The one instance of the WebAssembly module, and the traffic with its memory.
import binary from "./binary.js";
import { count, real, refuse, whole } from "./checks.js";
import { type ErrorCode, PathbakeError } from "./errors.js";

type Call = (...words: number[]) => number;

/** build.js exports these names. pathbake_live.h and glue.c have their parameters. */
interface Exports {
  memory: WebAssembly.Memory;
  malloc: Call;
  free: Call;
  pb_js_table_size: Call;
  pb_js_cursor_size: Call;
  pb_js_table_moves: Call;
  pb_js_read_layout: Call;
  pb_js_live_from_costs: Call;
  pb_node_site: (layout: number, id: bigint) => number;
  pb_name_site: Call;
  pb_site_id: (layout: number, site: number) => bigint;
  pb_site_name: Call;
  pb_table_open_memory: Call;
  pb_table_layout: Call;
  pb_table_reach: Call;
  pb_table_next: Call;
  pb_table_path: Call;
  pb_table_turns: Call;
  pb_table_cost: Call;
  pb_table_costs: Call;
  pb_table_costs_to: Call;
  pb_table_line_cost: Call;
  pb_table_smooth: Call;
  pb_table_nearest: Call;
  pb_cursor_start: Call;
  pb_cursor_next: Call;
  pb_cursors_next: Call;
  pb_live_from_table: Call;
  pb_live_destroy: Call;
  pb_live_layout: Call;
  pb_live_fill: Call;
  pb_live_patch: Call;
  pb_live_restore: Call;
  pb_live_edit: Call;
  pb_live_set_link: Call;
  pb_live_set_door: Call;
  pb_live_door_is_shut: Call;
  pb_live_door: Call;
  pb_live_revision: Call;
  pb_live_cell_cost: Call;
  pb_live_link_cost: Call;
  pb_live_is_open: Call;
  pb_live_line_cost: Call;
  pb_live_check_path: Call;
  pb_live_searcher_create: Call;
  pb_live_searcher_destroy: Call;
  pb_live_path: Call;
  pb_live_expansions: (searcher: number) => bigint;
  pb_live_nearest: Call;
  pb_live_would_cut: Call;
  pb_live_flow_create: Call;
  pb_live_flow_destroy: Call;
  pb_live_flow_aim: Call;
  pb_live_flow_next: Call;
  pb_live_flow_cost: Call;
  pb_live_flow_read: Call;
}

function instantiate(): Exports {
  const text = atob(binary), bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  // libc's snprintf brings stderr along. Nothing uses it, so each call is WASI's ENOSYS.
  const absent = (): number => 52;
  const libc = { wasi_snapshot_preview1: { fd_close: absent, fd_seek: absent, fd_write: absent } };
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), libc);
  return exports as unknown as Exports;
}

export const c = instantiate();

let intView = new Int32Array(0), realView = new Float64Array(0);

// A view is emptied when the memory grows, so none may be kept across a call.
export function ints(): Int32Array<ArrayBuffer> {
  return intView.length ? intView : intView = new Int32Array(c.memory.buffer);
}

export function reals(): Float64Array<ArrayBuffer> {
  return realView.length ? realView : realView = new Float64Array(c.memory.buffer);
}

export function allocate(bytes: number): number {
  const address = bytes < 2 ** 31 ? c.malloc(bytes || 1) : 0;
  if (!address) throw new PathbakeError("memory", `out of memory for ${bytes} bytes`);
  return address;
}

/** Room for a pb_error, and for a call's small results. */
export const ERROR = allocate(1024), RESULT = allocate(32);

let scratch = 0, scratchBytes = -1;

/** Room for one call's arrays, until the next. */
export function reserve(bytes: number): number {
  if (bytes > scratchBytes) {
    const larger = allocate(bytes);
    c.free(scratch);
    [scratch, scratchBytes] = [larger, bytes];
  }
  return scratch;
}

const CODES: Record<number, ErrorCode> =
  { 3: "format", 4: "damaged", 5: "version", 6: "limit", 7: "memory" };

/** Throws what the call left in ERROR, if it failed. */
export function check(status: number): void {
  if (status) throw new PathbakeError(CODES[status] ?? "argument", readText(ERROR + 4));
}

export function result(): number {
  return ints()[RESULT >> 2];
}

export function readText(address: number): string {
  const bytes = new Uint8Array(c.memory.buffer, address);
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(0, bytes.indexOf(0)));
}

export function writeText(name: string, text: string): number {
  if (typeof text !== "string" || text.includes("\0")) refuse(name, "text without a NUL", text);
  const bytes = new TextEncoder().encode(`${text}\0`), address = reserve(bytes.length);
  new Uint8Array(c.memory.buffer).set(bytes, address);
  return address;
}

export function readSites(address: number, length: number): number[] {
  const memory = ints(), first = address >> 2, sites = new Array<number>(length);
  for (let i = 0; i < length; i++) sites[i] = memory[first + i];
  return sites;
}

export function copyInts(address: number, length: number): Int32Array {
  return ints().slice(address >> 2, (address >> 2) + length);
}

export function copyReals(address: number, length: number): Float64Array {
  return reals().slice(address >> 3, (address >> 3) + length);
}

/** With a `step`, the sites go into one field of an array of structs of that many words. */
export function writeSites(name: string, sites: ArrayLike<number>, address: number,
                           step = 1): number {
  const memory = ints(), first = address >> 2;
  for (let i = 0; i < sites.length; i++) memory[first + i * step] = whole(name, sites[i]);
  return address;
}

/** An array of pb_query, from each start to its own goal or to the same. */
export function writeQueries(from: ArrayLike<number>, to: ArrayLike<number> | number,
                             address: number): number {
  const goals = typeof to === "number" ? new Int32Array(from.length).fill(whole("to", to)) : to;
  count("to", goals, from.length);
  writeSites("each goal", goals, address + 4, 2);
  return writeSites("each start", from, address, 2);
}

export function writeCosts(costs: ArrayLike<number>, address: number): number {
  const memory = reals(), first = address >> 3;
  for (let i = 0; i < costs.length; i++) memory[first + i] = real("each cost", costs[i]);
  return address;
}
