// What an operator can do. Each action asks for the login first, if it has to.

import { html, nothing } from "lit-html";
import { ApiError, download, get, logIn, logOut, post, session } from "../api.js";
import { kindName, sentence, shortDevice, subject } from "../format.js";
import { refreshNow } from "../route.js";
import { ask, toast } from "./dialog.js";

const ORDERS = {
  pause: { verb: "Pause", effect: "It finishes the work that it has, and then frees its GPU memory." },
  drain: { verb: "Drain", effect: "It finishes the work that it has, and takes no more. Its SRS stays loaded." },
  resume: { verb: "Resume", effect: "It takes work again. A quarantined card is tested first." },
};

/** @param {() => Promise<unknown>} action @returns {Promise<void>} */
async function reported(action) {
  try {
    await action();
  } catch (error) {
    toast(sentence(error instanceof Error ? error.message : String(error)));
  }
  refreshNow();
}

/** @returns {Promise<boolean>} whether the user is logged in */
export async function logInFirst() {
  if (session.logged_in) return true;
  const done = await ask({
    title: "Log in",
    text: html`<label>The console's token<input name="token" type="password" autocomplete="current-password" required /></label>`,
    verb: "Log in",
    act: (form) => logIn(String(form.get("token"))),
  });
  refreshNow();
  return done;
}

/** @returns {Promise<void>} */
export const signOut = () => reported(logOut);

/** @param {string} file @param {Record<string, string>} query @returns {View} */
export const csvButton = (file, query) => html`<button @click=${() => reported(() => download(file, query))}>Download CSV</button>`;

/** @param {Job} job @returns {View | typeof nothing} */
export function cancelButton(job) {
  if (session.read_only || job.ended !== null) return nothing;
  return html`<button aria-label="Cancel job ${job.id}" @click=${() => reported(() => cancel(job))}>Cancel</button>`;
}

/** No device stands for all of the node's. @param {keyof typeof ORDERS} action @param {string} node @param {string} [device] @returns {View | typeof nothing} */
export function orderButton(action, node, device) {
  if (session.read_only) return nothing;
  const target = device === undefined ? `node ${node}` : `${shortDevice(device)} of ${node}`;
  const { verb } = ORDERS[action];
  return html`<button aria-label="${verb} ${target}" @click=${() => reported(() => order(action, target, { node, device }))}>
    ${verb}${device === undefined ? " all" : ""}
  </button>`;
}

/** @param {Job} job @returns {Promise<void>} */
async function cancel(job) {
  if (!(await logInFirst())) return;
  /** @type {JobDetail} */
  const { cancel_warning: warning } = await get(`jobs/${job.id}`);
  const done = await ask({
    title: `Cancel ${kindName(job.kind)} ${subject(job)}?`,
    text: html`<p>${job.submitter} tells its caller, which may submit the job again.</p>
      ${warning ? html`<p class="notice warn">${sentence(warning)}</p>` : nothing}`,
    verb: "Cancel the job",
    danger: true,
    act: () => post("cancel", { job: job.id }),
  });
  if (done) toast("The job is cancelled.");
}

/** @param {keyof typeof ORDERS} action @param {string} target @param {object} request @returns {Promise<void>} */
async function order(action, target, request) {
  if (!(await logInFirst())) return;
  const { verb, effect } = ORDERS[action];
  let last = "";
  let done = await ask({
    title: `${verb} ${target}?`,
    text: html`<p>${effect}</p>`,
    verb,
    act: () =>
      post(action, request).catch((/** @type {Error} */ error) => {
        if (!(error instanceof ApiError && error.status === 409)) throw error;
        last = error.message;
      }),
  });
  if (done && last) {
    done = await ask({
      title: `${verb} the last device?`,
      text: html`<p class="notice warn">${sentence(last)} Such jobs will wait, or miss their deadlines.</p>`,
      verb: `${verb} anyway`,
      danger: true,
      act: () => post(action, { ...request, force: true }),
    });
  }
  if (done) toast(`Told ${target} to ${action}.`);
}
