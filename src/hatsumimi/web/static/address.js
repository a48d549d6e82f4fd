// A page's settings live in the address, so that reloading, going back and bookmarks keep them.

import { query } from "./api.js";

const latest = new Map();

/** The list from which a name's page was opened. */
export let origin = "inbox";
addEventListener("hashchange", ({ oldURL }) => {
  const left = new URL(oldURL).hash.slice(2).split(/[/?]/)[0] || "inbox";
  if (["inbox", "trends"].includes(left)) origin = left;
});

export function currentAddress() {
  const [path, search] = location.hash.slice(2).split("?");
  const [page, id] = path.split("/");
  return { page: page || "inbox", id, settings: Object.fromEntries(new URLSearchParams(search)) };
}

/** Where a page was last left. */
export const addressOf = (page) => latest.get(page) ?? `#/${page}`;

export function remember(page, settings) {
  latest.set(page, `#/${page}?${query(settings)}`.replace(/\?$/, ""));
  if (currentAddress().page === page) history.replaceState(null, "", latest.get(page));
}
