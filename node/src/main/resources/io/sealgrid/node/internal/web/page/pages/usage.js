import { html } from "lit-html";
import { get } from "../api.js";
import { count, kindName, number, percent, sum } from "../format.js";
import { csvButton } from "../parts/actions.js";
import { chart } from "../parts/chart.js";
import { choices, empty, heading, meter, sources, stat } from "../parts/widgets.js";

const DAY = 86400;

/** @type {[string, string][]} */
const PERIODS = [["1", "Today"], ["7", "7 days"], ["30", "30 days"], ["90", "90 days"]];

/** @type {Map<string, {title: string, key: (row: UsageRow) => string}>} */
const GROUPS = new Map([
  ["miner", { title: "Miner", key: (row) => row.miner ?? "not named" }],
  ["kind", { title: "Kind", key: (row) => kindName(row.kind) }],
  ["day", { title: "Day", key: (row) => row.day }],
]);

/** @type {Page} */
export async function usage({ query }) {
  const days = query.get("days") ?? "30";
  const by = query.get("by") ?? "miner";
  /** @type {Usage} */
  const report = await get("usage", { days });
  const rows = report.usage;
  const first = Date.parse(report.first_day) / 1000;
  const times = Array.from({ length: Number(days) }, (_, day) => first + day * DAY);
  const byDay = Map.groupBy(rows, (row) => Date.parse(row.day) / 1000);
  /** @param {string} name @param {(row: UsageRow) => number} value @returns {View} */
  const daily = (name, value) =>
    chart({ name, times, values: times.map((time) => sum(byDay.get(time) ?? [], value)), span: [first - DAY / 2, first + (times.length - 0.5) * DAY], daily: true }, "a day");
  const seconds = sum(rows, (row) => row.gpu_seconds);
  const sectors = rows.filter((row) => ["porep", "snap"].includes(row.kind));
  return html`${heading("Usage", "What was proved for whom, by days of UTC", html`${choices("days", days, PERIODS)} ${csvButton("usage.csv", { days })}`)}
    ${rows.length === 0
      ? empty("Nothing was proved in this time", "A front end keeps its history with --state.")
      : html`<dl class="stats">
            ${stat("Proofs", number(sum(rows, (row) => row.proofs)), `for ${count(new Set(rows.flatMap((row) => row.miner ?? [])).size, "miner")}`)}
            ${stat("Sectors", number(sum(sectors, (row) => row.proofs)), "sealed or updated")}
            ${stat("GPU seconds", seconds < 1e7 ? number(seconds, seconds < 1000 ? 1 : 0) : `${number(seconds / 1e6, 1)}M`, `${number(seconds / 3600, seconds < 36000 ? 2 : 0)} GPU hours`)}
            ${stat("Failed", number(sum(rows, (row) => row.failed)), `of ${count(sum(rows, (row) => row.proofs + row.failed), "job")}`)}
          </dl>
          <div class="columns">${daily("Proofs", (row) => row.proofs)} ${daily("GPU seconds", (row) => row.gpu_seconds)}</div>
          ${table(rows, by, seconds)}`}
    ${sources(report)}`;
}

/** @param {UsageRow[]} rows @param {string} by @param {number} allSeconds @returns {View} */
function table(rows, by, allSeconds) {
  const group = GROUPS.get(by) ?? { title: "Miner", key: () => "all" };
  const groups = [...Map.groupBy(rows, group.key)]
    .map(([name, own]) => ({ name, own, seconds: sum(own, (row) => row.gpu_seconds) }))
    .sort((one, other) => (by === "day" ? other.name.localeCompare(one.name) : other.seconds - one.seconds));
  const kinds = by === "kind" ? [] : [...new Set(rows.map((row) => row.kind))].sort();
  return html`<section class="card">
    <header>
      <h2>Totals</h2>
      ${choices("by", by, [...GROUPS.keys()].map((name) => [name, `By ${name}`]))}
    </header>
    <table class="usage">
      <thead>
        <tr>
          <th>${group.title}</th>
          ${kinds.map((kind) => html`<th class="num wide">${kindName(kind)}</th>`)}
          <th class="num">Proofs</th><th class="num">Failed</th><th class="num">GPU seconds</th><th class="wide">Share of GPU time</th>
        </tr>
      </thead>
      <tbody>
        ${groups.map(
          ({ name, own, seconds }) => html`<tr>
            <td><b>${name}</b></td>
            ${kinds.map((kind) => html`<td class="num wide">${number(sum(own, (row) => (row.kind === kind ? row.proofs : 0)))}</td>`)}
            <td class="num">${number(sum(own, (row) => row.proofs))}</td>
            <td class="num">${number(sum(own, (row) => row.failed))}</td>
            <td class="num">${number(seconds, allSeconds < 1000 ? 1 : 0)}</td>
            <td class="wide">${meter(seconds / allSeconds || 0, percent(seconds / allSeconds || 0))}</td>
          </tr>`,
        )}
      </tbody>
    </table>
  </section>`;
}
