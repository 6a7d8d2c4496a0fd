// The small pieces that pages share.

import { html, nothing } from "lit-html";
import { clock, sentence } from "../format.js";
import { hrefWith, refreshNow } from "../route.js";

/** @type {Map<string, string>} */
const TONES = new Map(
  Object.entries({
    good: ["serving", "ready", "proved", "reused"],
    busy: ["proving", "running", "loading", "joining"],
    warn: ["waiting", "paused", "draining", "drained", "not serving", "lent"],
    bad: ["failed", "quarantined", "silent", "gone", "not served"],
  }).flatMap(([tone, states]) => states.map((state) => [state, tone])),
);

export const NONE = html`<span class="quiet">–</span>`;

/** @param {string} state @returns {View} */
export const badge = (state) => html`<span class="badge ${TONES.get(state) ?? ""}">${state}</span>`;

/** @param {number} share @param {string} text @param {string} [tone] @returns {View} */
export const meter = (share, text, tone = "") =>
  html`<span class="meter ${tone}"><span class="track" aria-hidden="true"><span .style=${`width: ${100 * Math.min(1, share)}%`}></span></span>${text}</span>`;

/** @param {string} label @param {string} value @param {string} note @returns {View} */
export const stat = (label, value, note) => html`<div class="card stat"><dt>${label}</dt><dd><strong>${value}</strong><span>${note}</span></dd></div>`;

/** @param {unknown} title @param {unknown} note @param {unknown} [tools] @returns {View} */
export const heading = (title, note, tools = nothing) =>
  html`<div class="heading"><div><h1 tabindex="-1">${title}</h1><p>${note}</p></div><div class="tools">${tools}</div></div>`;

/** @param {string} title @param {unknown} note @returns {View} */
export const empty = (title, note) => html`<div class="card empty"><strong>${title}</strong><p>${note}</p></div>`;

/** Links that set one value of the address. @param {string} key @param {string} chosen @param {[string, string][]} options @returns {View} */
export const choices = (key, chosen, options) =>
  html`<nav class="choices" aria-label=${key}>
    ${options.map(([value, text]) => html`<a href=${hrefWith({ [key]: value, before: "" })} aria-current=${value === chosen ? "true" : nothing}>${text}</a>`)}
  </nav>`;

/** A field that narrows the page as one types. @param {string} text @param {string} hint @returns {View} */
export function search(text, hint) {
  return html`<form role="search" @submit=${(/** @type {Event} */ event) => event.preventDefault()}>
    <input type="search" aria-label=${hint} placeholder=${hint} maxlength="200" spellcheck="false" autocapitalize="off" value=${text} @input=${typed} />
  </form>`;
}

let typing = 0;

/** @param {Event} event @returns {void} */
function typed(event) {
  const { value } = /** @type {HTMLInputElement} */ (event.target);
  history.replaceState(null, "", hrefWith({ q: value, before: "" }));
  clearTimeout(typing);
  typing = setTimeout(refreshNow, 200);
}

/** Says whose history a page shows, and what it lacks. @param {Sources} from @returns {View} */
export function sources(from) {
  const each = from.front_ends.map((one) => `${one.name} since ${clock(one.history_since)}${one.journal ? "" : " (no journal)"}`);
  return html`${from.gaps.map((gap) => html`<p class="notice warn">${sentence(`this may be incomplete: ${gap}`)}</p>`)}
    <p class="footnote">
      ${each.length === 0 ? "No front end is up, so the farm has no history." : `The history is that of the front ends that are up: ${each.join(", ")}.`}
    </p>`;
}
