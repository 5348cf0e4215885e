// WebAssembly would turn undefined, NaN and 1.5 into sites without a word, so these refuse them.
import { PathbakeError } from "./errors.js";

export function refuse(name: string, wanted: string, value: unknown): never {
  const shown = typeof value === "string" ? JSON.stringify(value) : String(value).slice(0, 60);
  throw new PathbakeError("argument", `${name} must be ${wanted}, not ${shown}`);
}

export function whole(name: string, value: number): number {
  return typeof value === "number" && (value | 0) === value
    ? value : refuse(name, "a whole number of 32 bits", value);
}

export function atLeast(least: number, name: string, value: number): number {
  return whole(name, value) >= least ? value : refuse(name, `${least} or more`, value);
}

export function real(name: string, value: number): number {
  return typeof value === "number" ? value : refuse(name, "a number", value);
}

export function choice<T>(name: string, choices: readonly T[], value: T): number {
  const index = choices.indexOf(value);
  return index >= 0 ? index : refuse(name, `one of ${choices.join(", ")}`, value);
}

/** The length of an array, which must be `needed` if that is given. */
export function count(name: string, items: ArrayLike<unknown>, needed?: number): number {
  if (typeof items !== "object" || !(items?.length >= 0)) refuse(name, "an array", items);
  if (needed !== undefined && items.length !== needed) {
    refuse(`the length of ${name}`, String(needed), items.length);
  }
  return whole(`the length of ${name}`, items.length);
}
