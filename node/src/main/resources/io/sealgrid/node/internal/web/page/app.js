// The frame of every page, and the loop that keeps it fresh. Templates put values in as text, never as markup.

import { html, nothing, render } from "lit-html";
import { ApiError, checkSession, now, session } from "./api.js";
import { clock, sentence } from "./format.js";
import { devices } from "./pages/devices.js";
import { job } from "./pages/job.js";
import { jobs } from "./pages/jobs.js";
import { overview } from "./pages/overview.js";
import { usage } from "./pages/usage.js";
import { logInFirst, signOut } from "./parts/actions.js";
import { empty } from "./parts/widgets.js";
import { currentRoute, href } from "./route.js";

const REFRESH_MILLIS = 2000;

/** @type {Map<string, {title: string, page: Page}>} */
const PAGES = new Map([
  ["overview", { title: "Overview", page: overview }],
  ["devices", { title: "Devices", page: devices }],
  ["jobs", { title: "Jobs", page: (route) => (route.id ? job(route) : jobs(route)) }],
  ["usage", { title: "Usage", page: usage }],
]);

/** @type {{address: string, time: number, view: View} | null} */
let shown = null;
let lost = "";
let turn = 0;
let timer = 0;

/** @returns {View} */
function account() {
  if (session.now_millis === 0) return html``;
  if (session.read_only) return html`<span class="quiet" title="The console was started without --token-file">Read-only</span>`;
  return html`<button @click=${session.logged_in ? signOut : logInFirst}>${session.logged_in ? "Log out" : "Log in"}</button>`;
}

/** @returns {void} */
function draw() {
  const current = currentRoute().page;
  document.title = `${lost ? "No farm · " : ""}${PAGES.get(current)?.title ?? "Not found"} · sealgrid`;
  render(
    html`<header class="top">
        <div>
          <a class="brand" href="#/"><img src="icon.svg" alt="" width="24" height="24" />sealgrid</a>
          <nav aria-label="Pages">
            ${[...PAGES].map(([name, { title }]) => html`<a href=${href(name)} aria-current=${name === current ? "page" : nothing}>${title}</a>`)}
          </nav>
          ${lost || shown ? html`<span class="pulse ${lost ? "bad" : ""}">${lost ? "No farm" : "Live"}</span>` : html`<span class="quiet">Loading</span>`}
          ${account()}
        </div>
      </header>
      <div role="alert">
        ${lost
          ? html`<p class="lost"><strong>${sentence(lost)}</strong> Trying again.${shown ? ` This page is from ${clock(shown.time)}.` : ""}</p>`
          : nothing}
      </div>
      <main class=${lost ? "stale" : ""}>${shown?.view}</main>`,
    document.body,
  );
}

/** It fails only if the farm is out of reach. @returns {Promise<View>} */
async function load() {
  try {
    await checkSession();
    const route = currentRoute();
    if (session.login_required && !session.logged_in) {
      return empty("Log in to see this farm", html`<button class="primary" @click=${logInFirst}>Log in</button>`);
    }
    return (await PAGES.get(route.page)?.page(route)) ?? empty("There is no such page", html`<a href="#/">Go to the overview</a>`);
  } catch (error) {
    if (error instanceof ApiError && error.status >= 400 && error.status < 500) {
      return empty(sentence(error.message), html`<a href=${href(currentRoute().page)}>Start again</a>`);
    }
    throw error;
  }
}

/** @returns {Promise<void>} */
async function refresh() {
  clearTimeout(timer);
  const own = ++turn;
  const address = location.hash;
  const start = performance.now();
  const outcome = await load().catch((/** @type {Error} */ error) => error);
  if (own !== turn) return;
  if (outcome instanceof Error) {
    lost = outcome.message;
    shown = shown?.address === address ? shown : null;
  } else {
    lost = "";
    shown = { address, time: now(), view: outcome };
  }
  draw();
  // A search through a long history is repeated less often, so that it takes a small share of a front end's time.
  const pause = lost ? REFRESH_MILLIS : Math.min(5 * REFRESH_MILLIS, Math.max(REFRESH_MILLIS, 10 * (performance.now() - start)));
  timer = setTimeout(() => document.hidden || refresh(), pause);
}

let place = currentRoute();
addEventListener("hashchange", async () => {
  const from = place;
  place = currentRoute();
  await refresh();
  // A field that has been typed in ignores its attribute until then.
  document.querySelector("main form")?.closest("form")?.reset();
  if (from.page !== place.page || from.id !== place.id || from.query.get("before") !== place.query.get("before")) {
    scrollTo(0, 0);
    document.querySelector("h1")?.focus({ preventScroll: true });
  }
});
addEventListener("refresh", refresh);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key === "/" && search instanceof HTMLElement && !(event.target instanceof HTMLInputElement)) {
    event.preventDefault();
    search.focus();
  }
});
draw();
await refresh();
