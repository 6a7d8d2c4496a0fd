// A job's partitions, each as a bar from when it reached a device until its answer came.

import { html, nothing } from "lit-html";
import { duration, secondsBetween, shortDevice, sum } from "../format.js";
import { href } from "../route.js";
import { badge } from "./widgets.js";

const COLOURS = 8;

/** @param {number} start @param {number} length @param {number} whole @returns {string} */
const place = (start, length, whole) => `left: ${(100 * start) / whole}%; width: ${(100 * length) / whole}%`;

/** @param {Attempt[]} attempts at least one, in the order in which they began @returns {View} */
export function timeline(attempts) {
  const origin = attempts[0]?.started ?? "";
  const whole = Math.max(0.001, ...attempts.map((attempt) => secondsBetween(origin, attempt.ended)));
  const stages = attempts.flatMap((attempt) => attempt.stages);
  const names = [...new Set(stages.map((stage) => stage.name))];
  const lanes = [...new Set(stages.map((stage) => stage.lane))];

  /** @param {string} name @returns {string} */
  const colour = (name) => `background: var(--stage-${names.indexOf(name) % COLOURS})`;

  /** @param {Attempt} attempt @returns {View} */
  function row(attempt) {
    const start = secondsBetween(origin, attempt.started);
    const length = secondsBetween(attempt.started, attempt.ended);
    const number = attempts.filter((other) => other.partition === attempt.partition).indexOf(attempt) + 1;
    return html`<li>
      <span class="partition">#${attempt.partition}${number > 1 ? html` <small>try ${number}</small>` : nothing}</span>
      <a class="where" href=${href("devices", { q: attempt.node })}>${shortDevice(attempt.device)} <small>${attempt.node}</small></a>
      <span class="lane" aria-hidden="true">
        <span class="attempt ${attempt.outcome}" .style=${place(start, length, whole)}></span>
        ${attempt.stages.map((stage) => {
          const time = stage.end_seconds - stage.start_seconds;
          const height = 100 / lanes.length;
          const style = [place(start + stage.start_seconds, time, whole), `top: ${height * lanes.indexOf(stage.lane)}%; height: ${height}%`, colour(stage.name)];
          return html`<span class="stage" title="${stage.name}: ${duration(time)}" .style=${style.join("; ")}></span>`;
        })}
      </span>
      <span class="time">${duration(length)}</span>
      <span class="outcome">${badge(attempt.outcome)}</span>
      ${attempt.reason ? html`<span class="cause">${attempt.reason}</span>` : nothing}
    </li>`;
  }

  /** @param {string} name @returns {View} */
  function key(name) {
    const all = stages.filter((stage) => stage.name === name);
    const mean = sum(all, (stage) => stage.end_seconds - stage.start_seconds) / all.length;
    return html`<li><i .style=${colour(name)}></i>${name} <small>${duration(mean)}</small></li>`;
  }

  return html`<ol class="timeline">
      <li class="ruler" aria-hidden="true"><span class="lane"><span>0</span><span>${duration(whole / 2)}</span><span>${duration(whole)}</span></span></li>
      ${attempts.toSorted((one, other) => one.partition - other.partition).map(row)}
    </ol>
    ${names.length > 0 ? html`<ul class="legend" aria-label="Stages, with their mean times">${names.map(key)}</ul>` : nothing}`;
}
