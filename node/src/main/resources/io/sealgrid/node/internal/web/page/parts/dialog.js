// Questions and brief messages above the page.

import { html, nothing, render } from "lit-html";
import { sentence } from "../format.js";

/**
 * Asks before doing something, and stays open with the cause if that fails.
 *
 * @param {{title: string, text: unknown, verb: string, danger?: boolean, act: (form: FormData) => Promise<unknown>}} question
 * @returns {Promise<boolean>} whether it was done
 */
export function ask({ title, text, verb, danger = false, act }) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.setAttribute("aria-label", title);
  let acting = false;

  /** @param {SubmitEvent} event @returns {Promise<void>} */
  async function submit(event) {
    event.preventDefault();
    if (acting) return;
    acting = true;
    try {
      await act(new FormData(/** @type {HTMLFormElement} */ (event.target)));
      dialog.close("done");
    } catch (error) {
      draw(error instanceof Error ? error.message : String(error));
    } finally {
      acting = false;
    }
  }

  /** @param {string} failure @returns {void} */
  function draw(failure) {
    render(
      html`<form @submit=${submit}>
        <h2>${title}</h2>
        ${text} ${failure ? html`<p class="notice bad" role="alert">${sentence(failure)}</p>` : nothing}
        <div class="tools">
          <button type="button" @click=${() => dialog.close()}>Back</button>
          <button class=${danger ? "danger" : "primary"}>${verb}</button>
        </div>
      </form>`,
      dialog,
    );
  }

  draw("");
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "done");
    }),
  );
}

/** @param {string} text @returns {void} */
export function toast(text) {
  document.querySelector(".toast")?.remove();
  const note = Object.assign(document.createElement("p"), { className: "toast", role: "status", textContent: text });
  document.body.append(note);
  setTimeout(() => note.remove(), 5000);
}
