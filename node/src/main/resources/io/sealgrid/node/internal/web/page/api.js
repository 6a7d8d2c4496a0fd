// Calls to the console's server, and the login that they carry.

const SESSION = "sealgrid-session";
const PATIENCE_MILLIS = 12_000;

/** The status is 0 if the server could not be reached. */
export class ApiError extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @type {Session} */
export let session = { read_only: true, login_required: false, logged_in: false, now_millis: 0 };
let clockOffset = 0;

/** The server's time, since a phone's clock may be off. @returns {number} */
export const now = () => Date.now() + clockOffset;

/** @param {string} route @param {RequestInit} init @returns {Promise<Response>} */
async function call(route, init) {
  const headers = { "Sealgrid-Session": localStorage.getItem(SESSION) ?? "" };
  const response = await fetch(`api/${route}`, { ...init, headers, signal: AbortSignal.timeout(PATIENCE_MILLIS) }).catch(() => {
    throw new ApiError(0, "the console's server does not answer");
  });
  if (!response.ok) {
    /** @type {{error?: string}} */
    const body = await response.json().catch(() => ({}));
    throw new ApiError(response.status, body.error ?? `the server answered with status ${response.status}`);
  }
  return response;
}

/** @template T @param {string} route @param {Record<string, string>} [query] @returns {Promise<T>} */
export async function get(route, query = {}) {
  return (await call(`${route}?${new URLSearchParams(query)}`, {})).json();
}

/** @template T @param {string} route @param {object} body @returns {Promise<T>} */
export async function post(route, body) {
  return (await call(route, { method: "POST", body: JSON.stringify(body) })).json();
}

/** A link could not carry the login. @param {string} file @param {Record<string, string>} query @returns {Promise<void>} */
export async function download(file, query) {
  const content = await (await call(`${file}?${new URLSearchParams(query)}`, {})).blob();
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: `sealgrid-${file}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @returns {Promise<void>} */
export async function checkSession() {
  session = await get("session");
  clockOffset = session.now_millis - Date.now();
}

/** @param {string} token @returns {Promise<void>} */
export async function logIn(token) {
  /** @type {{session: string}} */
  const opened = await post("login", { token });
  localStorage.setItem(SESSION, opened.session);
  await checkSession();
}

/** @returns {Promise<void>} */
export async function logOut() {
  try {
    await post("logout", {});
  } finally {
    localStorage.removeItem(SESSION);
  }
}
