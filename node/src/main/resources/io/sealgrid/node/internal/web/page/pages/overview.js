import { html, nothing } from "lit-html";
import { get } from "../api.js";
import { clock, count, duration, kindName, number, percent, shortDevice, sum } from "../format.js";
import { chart } from "../parts/chart.js";
import { badge, choices, heading, stat } from "../parts/widgets.js";
import { href } from "../route.js";

/** @type {[string, string][]} */
const RANGES = [["15m", "15 min"], ["1h", "1 hour"], ["24h", "24 hours"], ["7d", "7 days"]];
const PROBLEMS_SHOWN = 6;

/** @type {Page} */
export async function overview({ query }) {
  const range = query.get("range") ?? "1h";
  /** @type {[Overview, Activity]} */
  const [farm, activity] = await Promise.all([get("overview"), get("activity", { range })]);
  const waiting = sum(farm.backlog, (kind) => kind.waiting);
  const oldest = Math.max(0, ...farm.backlog.map((kind) => kind.oldest_seconds));
  const rates = activity.points.map((point) => point.sectors_per_hour);
  /** @type {Pick<ChartData, "times" | "span">} */
  const axis = {
    times: activity.points.map((point) => point.time),
    span: [Math.max(activity.start_seconds, Math.min(activity.points[0]?.time ?? 0, activity.end_seconds - 60)), activity.end_seconds],
  };
  return html`${heading("Overview", `${count(farm.devices, "device")} on ${count(farm.hosts, "host")}`)}
    ${problems(farm.problems)}
    <dl class="stats">
      ${stat("Sectors an hour", number(rates.at(-1) ?? 0), `${number(activity.sectors)} in the last ${new Map(RANGES).get(range)?.replace(/^1 /, "")}`)}
      ${stat("Jobs waiting", number(waiting), waiting > 0 ? `oldest job is ${duration(oldest)} old` : "for a device")}
      ${stat("Jobs proving", number(sum(farm.backlog, (kind) => kind.proving)), `from ${count(farm.front_ends.length, "front end")}`)}
      ${stat("Devices serving", `${farm.serving} of ${farm.devices}`, `${percent(farm.busy)} busy`)}
    </dl>
    <div class="heading"><h2>Over time</h2><div class="tools">${choices("range", range, RANGES)}</div></div>
    <div class="columns">
      ${chart({ ...axis, name: "Sectors an hour", values: rates }, `mean of ${duration(activity.mean_seconds).replace(".0", "")}`)}
      ${chart({ ...axis, name: "Backlog", values: activity.points.map((point) => point.backlog) }, "unfinished jobs")}
      ${circuits(farm.circuits)} ${frontEnds(farm.front_ends)}
    </div>`;
}

/** @param {Problem[]} all @returns {View} */
function problems(all) {
  const fine = all.every((problem) => problem.level === "note");
  return html`<section class="card problems" aria-label="What is wrong now">
    <ul>
      ${fine ? html`<li class="fine"><b>OK</b><span>Nothing is wrong, and no deadline is at risk.</span></li>` : nothing}
      ${all.slice(0, PROBLEMS_SHOWN).map(problem)}
    </ul>
    ${all.length > PROBLEMS_SHOWN
      ? html`<details><summary>${all.length - PROBLEMS_SHOWN} more</summary><ul>${all.slice(PROBLEMS_SHOWN).map(problem)}</ul></details>`
      : nothing}
  </section>`;
}

/** @param {Problem} one @returns {View} */
function problem({ level, text, job, node }) {
  return html`<li class=${level}>
    <b>${level}</b><span>${shortDevice(text)}</span>
    ${job ? html`<a href=${href(`jobs/${job}`)}>See job</a>` : nothing} ${node ? html`<a href=${href("devices", { q: node })}>See node</a>` : nothing}
  </li>`;
}

/** @param {Overview["circuits"]} rows @returns {View} */
function circuits(rows) {
  return html`<section class="card">
    <h2>What is served</h2>
    <table>
      <thead>
        <tr><th>Kind</th><th class="num">Hosts</th><th class="num wide">Devices</th><th class="num">Waiting</th><th class="num wide">Proving</th></tr>
      </thead>
      <tbody>
        ${rows.map(
          (row) => html`<tr>
            <td>
              <a href=${href("jobs", { kind: row.kind, state: "unfinished" })}>${kindName(row.kind)}</a>
              <small>${row.circuit.replace(/.*-(\d+)/, "$1 ")}</small>
            </td>
            <td class="num">${row.hosts > 0 ? row.hosts : badge("not served")}</td>
            <td class="num wide">${row.devices}</td>
            <td class="num">${number(row.waiting)}</td>
            <td class="num wide">${number(row.proving)}</td>
          </tr>`,
        )}
      </tbody>
    </table>
  </section>`;
}

/** @param {FrontEnd[]} rows @returns {View} */
function frontEnds(rows) {
  return html`<section class="card">
    <h2>Front ends</h2>
    ${rows.length === 0
      ? html`<p class="padded quiet">None is connected. A gateway, a Lotus worker or a Java client shows here once it has joined.</p>`
      : html`<table>
          <thead><tr><th>Name</th><th class="wide">History in</th><th class="num">History since</th></tr></thead>
          <tbody>
            ${rows.map(
              (row) => html`<tr>
                <td class="wraps">${row.name} <small>pid ${row.pid}</small></td>
                <td class="wide">${row.journal ? "a journal" : html`<span title="Start it with --state to keep more">memory only</span>`}</td>
                <td class="num">${clock(row.history_since)}</td>
              </tr>`,
            )}
          </tbody>
        </table>`}
  </section>`;
}
