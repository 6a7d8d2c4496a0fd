import { html, nothing } from "lit-html";
import { get } from "../api.js";
import { clock, count, duration, kindName, secondsBetween, sentence, subject } from "../format.js";
import { cancelButton } from "../parts/actions.js";
import { timeline } from "../parts/timeline.js";
import { NONE, badge, heading, stat } from "../parts/widgets.js";
import { href } from "../route.js";

/** @type {Page} */
export async function job({ id }) {
  /** @type {JobDetail} */
  const one = await get(`jobs/${encodeURIComponent(id)}`);
  const failures = one.attempts.filter((attempt) => attempt.outcome === "failed").length;
  const devices = new Set(one.attempts.map((attempt) => `${attempt.node} ${attempt.device}`)).size;
  /** @type {[string, unknown][]} */
  const facts = [
    ["Id", html`<code>${one.id}</code>`],
    ["Request", one.request || NONE],
    ["Submitter", one.submitter],
    ["Circuit", one.circuit ?? NONE],
    ["Miner", one.miner ? html`<a href=${href("jobs", { q: one.miner })}>${one.miner}</a>` : NONE],
    ["Sector", one.sector === null ? NONE : html`<a href=${href("jobs", { q: subject(one) })}>${one.sector}</a>`],
  ];
  return html`<a class="back" href=${href("jobs")}>← All jobs</a>
    ${heading(html`${kindName(one.kind)} ${subject(one)} ${badge(one.state)}`, `Submitted at ${clock(one.submitted)}`, cancelButton(one))}
    ${one.reason ? html`<p class="notice ${{ failed: "bad", waiting: "warn" }[one.state] ?? ""}">${sentence(one.reason)}</p>` : nothing}
    <dl class="stats">
      ${stat("Partitions", one.partitions ? `${one.partitions_done} of ${one.partitions}` : "–", count(failures, "failed attempt"))}
      ${stat("Waited", duration(secondsBetween(one.submitted, one.started ?? one.ended)), one.started ? `until ${clock(one.started)}` : "for a device")}
      ${stat("Total time", duration(secondsBetween(one.submitted, one.ended)), one.ended ? `ended at ${clock(one.ended)}` : "so far")}
      ${stat("GPU time", duration(one.gpu_seconds), `on ${count(devices, "device")}`)}
    </dl>
    <section class="card">
      <h2>Partitions</h2>
      ${one.attempts.length > 0 ? timeline(one.attempts) : html`<p class="padded quiet">None has reached a device.</p>`}
    </section>
    <section class="card">
      <h2>Details</h2>
      <dl class="facts">${facts.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>
    </section>`;
}
