// Numbers, times and names, as people read them.

import { now } from "./api.js";

/** @type {Map<string, string>} */
export const KINDS = new Map([
  ["porep", "PoRep"],
  ["snap", "SnapDeals"],
  ["window", "Window PoSt"],
  ["winning", "Winning PoSt"],
]);

/** @param {string} kind @returns {string} */
export const kindName = (kind) => KINDS.get(kind) ?? kind;

/** @param {number} value @param {number} [digits] @returns {string} */
export const number = (value, digits = 0) => value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });

/** @param {number} value @param {string} noun @returns {string} */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {number} share @returns {string} */
export const percent = (share) => `${Math.round(100 * share)}%`;

/** @param {number} bytes @returns {string} */
export const gibibytes = (bytes) => number(bytes / 2 ** 30, bytes < 10 * 2 ** 30 ? 1 : 0);

/** @param {number} seconds @returns {string} */
export function duration(seconds) {
  if (seconds < 0.9995) return `${Math.round(1000 * Math.max(0, seconds))} ms`;
  if (seconds < 120) return `${number(seconds, seconds < 10 ? 1 : 0)} s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min`;
  return seconds < 48 * 3600 ? `${number(seconds / 3600, 1)} h` : `${Math.floor(seconds / 86400)} days`;
}

/** Until now, if there is no end. @param {string} start @param {string | null} end @returns {number} */
export const secondsBetween = (start, end) => ((end === null ? now() : Date.parse(end)) - Date.parse(start)) / 1000;

/** In the browser's zone, with the date unless it is today's. @param {string | number} time @returns {string} */
export function clock(time) {
  const date = new Date(time);
  const today = date.toDateString() === new Date(now()).toDateString();
  return date.toLocaleString("en-GB", { ...(today ? {} : { day: "numeric", month: "short" }), hour: "2-digit", minute: "2-digit", second: "2-digit" });
}

/** Cuts each card's UUID in a text to its first group. @param {string} text @returns {string} */
export const shortDevice = (text) => text.replace(/\b(GPU-[0-9a-f]{8})-[0-9a-f-]+/g, "$1");

/** @param {Job} job @returns {string} */
export const subject = (job) => [job.miner, job.sector].filter((part) => part !== null).join("/");

/** @param {string} text @returns {string} */
export const sentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

/** @template T @param {T[]} rows @param {(row: T) => number} value @returns {number} */
export const sum = (rows, value) => rows.reduce((total, row) => total + value(row), 0);
