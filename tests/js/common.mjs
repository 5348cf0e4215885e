// bindings_test.py bakes the tables, and runs the tests beside them on the installed package.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { PathbakeError, Table } from "pathbake";

/** @param {string} name */
export function open(name) {
  return new Table(readFileSync(`${name}.pbt`));
}

/** @param {number} actual @param {number} expected */
export function near(actual, expected) {
  assert.ok(actual === expected || Math.abs(actual - expected) < 1e-4,
    `${actual}, not ${expected}`);
}

/** @param {string} code @param {RegExp} message @param {() => unknown} action */
export function fails(code, message, action) {
  assert.throws(action, PathbakeError);
  assert.throws(action, { code, message });
}
