import { html, nothing } from "lit-html";
import { repeat } from "lit-html/directives/repeat.js";
import { get } from "../api.js";
import { clock, count, duration, gibibytes, number, percent, shortDevice, sum } from "../format.js";
import { orderButton } from "../parts/actions.js";
import { NONE, badge, choices, empty, heading, meter, search } from "../parts/widgets.js";

/** @param {Device} device @returns {boolean} */
const needsAttention = (device) => device.state !== "serving" || device.slow || device.hot;

/** Only its command's end takes a lent card back. @param {Device} device @returns {boolean} */
const canResume = (device) => !["serving", "lent"].includes(device.state);

/** @type {Page} */
export async function devices({ query }) {
  /** @type {{nodes: FarmNode[]}} */
  const { nodes } = await get("devices");
  const text = query.get("q") ?? "";
  const show = query.get("show") ?? "";
  /** @param {string[]} words @returns {boolean} */
  const found = (words) => words.join(" ").toLowerCase().includes(text.trim().toLowerCase());
  const shown = nodes
    .map((node) => ({ node, cards: node.devices.filter((one) => found([node.name, one.id, one.model]) && (!show || needsAttention(one))) }))
    .filter(({ node, cards }) => cards.length > 0 || (node.devices.length === 0 && found([node.name])))
    .sort((one, other) => Number(one.cards.length > 0) - Number(other.cards.length > 0) || one.node.name.localeCompare(other.node.name, "en", { numeric: true }));
  const all = nodes.flatMap((node) => node.devices);
  const watts = sum(all, (device) => device.watts ?? 0);
  const missing = nodes.filter((node) => ["gone", "silent"].includes(node.state)).length;
  const summary = [
    `${count(all.length, "device")} on ${count(nodes.length - missing, "node")}`,
    watts > 0 ? `, drawing ${number(watts / 1000, 1)} kW` : "",
    missing > 0 ? `; ${count(missing, "node")} missing` : "",
  ];
  return html`${heading("Devices", summary.join(""))}
    <div class="filters">
      ${search(text, "Host, model or UUID")} ${choices("show", show, [["", "All"], ["attention", `Needs attention (${all.filter(needsAttention).length + missing})`]])}
    </div>
    ${repeat(shown, ({ node }) => node.name, ({ node, cards }) => host(node, cards))}
    ${shown.length === 0 ? empty("No device matches", "Try another search, or show all.") : nothing}
    <p class="footnote">
      Load is the busy share of the last minute; under it are the partitions held, and those proved a minute. Speed is against the other cards of the same model.
      A filled SRS is on the card, and an outlined one in its host's memory.
    </p>`;
}

/** @param {FarmNode} node @param {Device[]} cards @returns {View} */
function host(node, cards) {
  const note = node.last_seen ? `last seen at ${clock(node.last_seen)}` : node.reason || `up ${duration(node.uptime_seconds)}`;
  // Most nodes have one sector size, which need not be repeated for every kind and card.
  const [first = "", ...others] = new Set(cards.flatMap((card) => card.circuits).map((circuit) => circuit.replace(/.*-/, "")));
  const size = others.length === 0 ? first : "";
  return html`<section class="card node">
    <header>
      <h2>${node.name} ${badge(node.state)} <small>${note}</small></h2>
      <div class="tools">
        ${node.devices.some(canResume) ? orderButton("resume", node.name) : nothing}
        ${node.devices.some((device) => device.state === "serving") ? orderButton("drain", node.name) : nothing}
      </div>
    </header>
    ${cards.length === 0
      ? nothing
      : html`<table class="devices stacks">
          <thead>
            <tr>
              <th>Device</th><th>State</th><th>Load</th><th class="num">Speed</th><th class="num">Memory</th><th class="num">Temp.</th>
              <th class="num">Power</th><th>SRS ${size}</th><th><span class="unseen">Actions</span></th>
            </tr>
          </thead>
          <tbody>${repeat(cards, (card) => card.id, (card) => row(node, card, size))}</tbody>
        </table>`}
  </section>`;
}

/** @param {FarmNode} node @param {Device} card @param {string} size that of all its circuits, if any @returns {View} */
function row(node, card, size) {
  return html`<tr>
      <td class="lead"><b title=${card.id}>${shortDevice(card.id)}</b><small class="below" title=${card.model}>${card.model.replace(/^NVIDIA (GeForce )?/, "")}</small></td>
      <td class="corner">${badge(card.state)}</td>
      <td data-label="Load">
        ${meter(card.busy, percent(card.busy))}<small class="below">${card.running} of ${card.depth} · ${number(card.partitions_per_minute, 1)}/min</small>
      </td>
      <td data-label="Speed" class="num ${card.slow ? "alarm" : ""}">
        ${card.speed === null ? NONE : percent(card.speed)}${card.slow ? html`<small class="below">slow</small>` : nothing}
      </td>
      <td data-label="Memory" class="num">${gibibytes(card.used_bytes)} GiB<small class="below">of ${gibibytes(card.memory_bytes)}</small></td>
      <td data-label="Temp." class="num ${card.hot ? "alarm" : ""}">
        ${card.celsius === null ? NONE : `${card.celsius} °C`}${card.hot ? html`<small class="below">hot</small>` : nothing}
      </td>
      <td data-label="Power" class="num">
        ${card.watts === null ? NONE : `${number(card.watts)} W`}${card.limit_watts === null ? nothing : html`<small class="below">of ${number(card.limit_watts)}</small>`}
      </td>
      <td data-label="SRS ${size}" class="full">
        ${card.circuits.length === 0 ? NONE : nothing}
        ${card.circuits.map((circuit) => {
          const resident = card.resident.includes(circuit);
          return html`<span class="chip ${resident ? "filled" : ""}" title=${resident ? "On the card" : "In its host's memory"}>${size ? circuit.replace(`-${size}`, "") : circuit}</span>`;
        })}
      </td>
      <td class="num act">${card.state === "lent" ? nothing : orderButton(canResume(card) ? "resume" : "pause", node.name, card.id)}</td>
    </tr>
    ${card.reason ? html`<tr class="reason"><td colspan="9">${card.reason}</td></tr>` : nothing}`;
}
