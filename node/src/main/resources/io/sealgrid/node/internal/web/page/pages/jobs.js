import { html, nothing } from "lit-html";
import { repeat } from "lit-html/directives/repeat.js";
import { get } from "../api.js";
import { KINDS, clock, duration, kindName, secondsBetween, subject } from "../format.js";
import { cancelButton, csvButton } from "../parts/actions.js";
import { NONE, badge, choices, empty, heading, meter, search, sources } from "../parts/widgets.js";
import { href, hrefWith } from "../route.js";

/** @type {[string, string][]} */
const STATES = [["", "All"], ["unfinished", "Unfinished"], ["proved", "Proved"], ["failed", "Failed"], ["cancelled", "Cancelled"]];

/** @type {Page} */
export async function jobs({ query }) {
  const filter = { q: query.get("q") ?? "", state: query.get("state") ?? "", kind: query.get("kind") ?? "" };
  const before = query.get("before") ?? "";
  /** @type {JobList} */
  const list = await get("jobs", { ...filter, before });
  const last = list.jobs.at(-1);
  return html`${heading("Jobs", "The newest first; up to 10,000 in a CSV", csvButton("jobs.csv", { ...filter, limit: "10000" }))}
    <div class="filters">
      ${search(filter.q, "Miner, sector, request or id")} ${choices("state", filter.state, STATES)}
      <select aria-label="Kind" @change=${chooseKind}>
        ${[["", "All kinds"], ...KINDS].map(([kind, name]) => html`<option value=${kind} .selected=${kind === filter.kind}>${name}</option>`)}
      </select>
    </div>
    ${last === undefined
      ? empty("No jobs", Object.values(filter).some(Boolean) ? "None matches. A sector is found as f01234/7, or by its number." : "None has been submitted yet.")
      : html`<section class="card">
          <table class="jobs stacks">
            <thead>
              <tr>
                <th>Job</th><th>State</th><th>Partitions</th><th>Submitter</th><th class="num">Submitted</th><th class="num">Time</th>
                <th><span class="unseen">Actions</span></th>
              </tr>
            </thead>
            <tbody>${repeat(list.jobs, (job) => job.id, row)}</tbody>
          </table>
        </section>`}
    <nav class="pager" aria-label="More jobs">
      ${before ? html`<a class="button" href=${hrefWith({ before: "" })}>Newest</a>` : nothing}
      ${list.more && last ? html`<a class="button" href=${hrefWith({ before: `${last.submitted},${last.id}` })}>Older</a>` : nothing}
    </nav>
    ${sources(list)}`;
}

/** @param {Event} event @returns {void} */
function chooseKind(event) {
  location.hash = hrefWith({ kind: /** @type {HTMLSelectElement} */ (event.target).value, before: "" });
}

/** @param {Job} job @returns {View} */
function row(job) {
  return html`<tr>
    <td class="lead">
      <a href=${href(`jobs/${job.id}`)}><b>${kindName(job.kind)}</b> ${subject(job)}</a>
      <small class="below" title=${job.request || nothing}><code>${job.id.slice(0, 8)}</code> ${job.request}</small>
    </td>
    <td class="corner">${badge(job.state)}${job.reason ? html`<small class="below wide" title=${job.reason}>${job.reason}</small>` : nothing}</td>
    <td data-label="Partitions">
      ${job.partitions === 0 ? NONE : meter(job.partitions_done / job.partitions, `${job.partitions_done}/${job.partitions}`, job.ended ? "over" : "")}
    </td>
    <td class="wide cut" title=${job.submitter}>${job.submitter}</td>
    <td data-label="Submitted" class="num">${clock(job.submitted)}</td>
    <td data-label="Time" class="num">${duration(secondsBetween(job.submitted, job.ended))}</td>
    <td class="num act">${job.reason ? html`<small class="narrow">${job.reason}</small>` : nothing}${cancelButton(job)}</td>
  </tr>`;
}
