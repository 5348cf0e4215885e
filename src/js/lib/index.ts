/// <reference lib="esnext.disposable" preserve="true" />
export { type ErrorCode, PathbakeError } from "./errors.js";
export type { FlowField } from "./flow-field.js";
export { ANY_HEADING, type Area, type Cell, type Layout, NO_SITE, type Site } from "./layout.js";
export { BLOCKED, type Edit, type Grid, LiveMap, WATER } from "./live-map.js";
export type { Outcome, Path } from "./path.js";
export type { Moves, Rules } from "./rules.js";
export type { PathOptions, Searcher } from "./searcher.js";
export { type Cursors, Table } from "./table.js";
