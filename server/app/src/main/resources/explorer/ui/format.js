// Turns values into text, and typed text into values.

import { HatcheryError } from "../hatchery.js";

/** @import { Json, Problem } from "../hatchery.js" */

const COUNT = new Intl.NumberFormat("en");

/** @param {number} number */
export const count = (number) => COUNT.format(number);

/** @param {number} number @param {string} one @param {string} [many] */
export function counted(number, one, many = `${one}s`) {
  return `${count(number)} ${number === 1 ? one : many}`;
}

/** A value for a glance: fractions are rounded and long text is cut. @param {Json | undefined} value */
export function brief(value, maxLength = 80) {
  if (value === undefined) return "";
  const text = JSON.stringify(value, (_, part) =>
    typeof part === "number" && !Number.isInteger(part) ? Number(part.toPrecision(5)) : part,
  );
  return text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;
}

/** @param {number} millis */
export function duration(millis) {
  return millis < 1 ? `${Math.ceil(millis * 1000)} µs` : `${millis.toFixed(1)} ms`;
}

/** Reads JSON; a bare word or phrase is a string. @param {string} text @returns {Json} */
export function parseValue(text) {
  try {
    return JSON.parse(text, (_, part) => {
      if (Math.abs(typeof part === "number" ? part : 0) === Infinity) {
        throw new RangeError("That number is too large.");
      }
      return part;
    });
  } catch (error) {
    if (error instanceof RangeError || /^\s*["[{]/.test(text)) throw error;
    return text;
  }
}

/** @param {Problem} problem */
export function describeProblem({ detail, system, module, line, entity }) {
  const script = module ? `module ${module}` : system;
  const place = [script, line && `line ${line}`, entity && `entity ${entity}`].filter(Boolean);
  // Lua starts its messages with the place, which would then be said twice.
  const cause = line ? detail.replace(`${module ?? system ?? "eval"}:${line}: `, "") : detail;
  return script || line ? `${cause} (${place.join(", ")})` : detail;
}

/** @param {unknown} error */
export function describeError(error) {
  if (error instanceof HatcheryError) return describeProblem(error.problem);
  return error instanceof Error ? error.message : String(error);
}

/** @param {Json | undefined} value @returns {value is {[member: string]: Json}} */
export const isObject = (value) => typeof value === "object" && !!value && !Array.isArray(value);

/** A member of the value itself, never an inherited one. @param {Json | undefined} value @param {string} name */
export const member = (value, name) =>
  isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined;
