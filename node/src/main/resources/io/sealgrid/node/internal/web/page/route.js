// The address holds all that a page shows, so that it can be shared: #/jobs?state=failed, or #/jobs/ID.

/** @returns {Route} */
export function currentRoute() {
  const [, page, id, query] = /^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { page: page || "overview", id: id ?? "", query: new URLSearchParams(query) };
}

/** Empty values are left out. @param {string} page @param {Record<string, string>} [query] @returns {string} */
export function href(page, query = {}) {
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== ""));
  return `#/${page}${given.size > 0 ? "?" : ""}${given}`;
}

/** This page's address, with some values changed. @param {Record<string, string>} changes @returns {string} */
export function hrefWith(changes) {
  const { page, query } = currentRoute();
  return href(page, { ...Object.fromEntries(query), ...changes });
}

/** Has the page fetch its content now. @returns {void} */
export function refreshNow() {
  dispatchEvent(new Event("refresh"));
}
