// One series over time, drawn by uPlot.

import { html } from "lit-html";
import uPlot from "uplot";
import { number } from "../format.js";

const HEIGHT = 190;
const DARK = matchMedia("(prefers-color-scheme: dark)");
const WHOLE_STEPS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((power) => [power, 2 * power, 5 * power]);
const DAY_STEPS = [1, 2, 4, 7, 14, 30, 90, 365].map((days) => days * 86400);

class TimeChart extends HTMLElement {
  /** @type {uPlot | undefined} */
  #plot;
  /** @type {ChartData | undefined} */
  #data;
  #resizing = new ResizeObserver(() => this.#draw());
  #recolour = () => this.#plot?.redraw();

  /** @param {ChartData} data */
  set data(data) {
    this.#data = data;
    this.#plot?.setData([data.times, data.values]);
  }

  connectedCallback() {
    this.#resizing.observe(this);
    DARK.addEventListener("change", this.#recolour);
  }

  disconnectedCallback() {
    this.#resizing.disconnect();
    DARK.removeEventListener("change", this.#recolour);
    this.#plot?.destroy();
    this.#plot = undefined;
  }

  #draw() {
    if (this.#plot) {
      this.#plot.setSize({ width: this.clientWidth, height: HEIGHT });
    } else if (this.#data) {
      this.#plot = new uPlot(this.#options(this.#data), [this.#data.times, this.#data.values], this);
    }
  }

  /** @param {ChartData} first @returns {uPlot.Options} */
  #options(first) {
    /** @param {string} name @returns {() => string} */
    const colour = (name) => () => getComputedStyle(this).getPropertyValue(name);
    const axis = { stroke: colour("--quiet"), font: `12px ${getComputedStyle(this).fontFamily}`, ticks: { show: false } };
    /** @param {number} seconds @param {number} step @returns {string} */
    const label = (seconds, step) =>
      new Date(1000 * seconds).toLocaleString("en-GB", {
        ...(step >= 86400 ? { day: "numeric", month: "short" } : { hour: "2-digit", minute: "2-digit" }),
        ...(step < 60 && { second: "2-digit" }),
        ...(step >= 6 * 3600 && step < 86400 && { weekday: "short" }),
        ...(first.daily && { timeZone: "UTC" }),
      });
    return {
      width: this.clientWidth,
      height: HEIGHT,
      padding: [10, 22, 0, 0],
      cursor: { y: false, drag: { x: false, y: false } },
      ...(first.daily && { tzDate: (/** @type {number} */ seconds) => uPlot.tzDate(new Date(1000 * seconds), "Etc/UTC") }),
      scales: {
        x: { range: () => (this.#data ?? first).span },
        y: { range: (_, __, most) => [0, 1.1 * Math.max(most, 1)] },
      },
      axes: [
        {
          ...axis,
          size: 32,
          gap: 10,
          space: 80,
          grid: { show: false },
          ...(first.daily && { incrs: DAY_STEPS }),
          values: (_, ticks, __, ___, step) => ticks.map((tick) => label(tick, step)),
        },
        {
          ...axis,
          size: 48,
          space: 36,
          grid: { stroke: colour("--line"), width: 1 },
          incrs: WHOLE_STEPS,
          values: (_, ticks) => ticks.map((tick) => tick.toLocaleString("en", { notation: "compact" })),
        },
      ],
      series: [
        { value: (_, seconds) => (seconds === null ? "" : label(seconds, first.daily ? 86400 : 60)) },
        {
          value: (_, value) => (value === null ? "" : number(value)),
          stroke: colour("--accent"),
          fill: colour(first.daily ? "--accent" : "--accent-soft"),
          width: first.daily ? 0 : 2,
          points: { show: false },
          ...(first.daily && { paths: uPlot.paths.bars?.({ size: [0.7, 48] }) }),
        },
      ],
    };
  }
}

customElements.define("time-chart", TimeChart);

/** @param {ChartData} data @param {string} note @returns {View} */
export function chart(data, note) {
  const summary = `${data.name}: last ${number(data.values.at(-1) ?? 0)}, at most ${number(Math.max(0, ...data.values))}`;
  return html`<section class="card chart">
    <h2>${data.name} <small>${note}</small></h2>
    <time-chart role="img" aria-label=${summary} .data=${data}></time-chart>
  </section>`;
}
