// A page's settings and place live in the address, so that reloading, going back and bookmarks keep them.

import { query } from "./api.js";

const LISTS = ["inbox", "trends", "aliases", "try"];
// Browsers stop navigating if the address is rewritten too often, as a held key would.
const WRITE_MS = 150;

/** By page, the `address` and `scroll` at which this tab left it. */
const places = JSON.parse(sessionStorage.getItem("places")) ?? {};
let unwritten;

export function currentAddress() {
  const [, page, id, search] = location.hash.match(/^#?\/?([^/?]*)\/?([^?]*)\??(.*)/s);
  return { page: page || "inbox", id, settings: Object.fromEntries(new URLSearchParams(search)) };
}

export const addressOf = (page) => places[page]?.address ?? `#/${page}`;

/** The list from which a name's page was opened. */
export const origin = () => sessionStorage.getItem("origin") ?? "inbox";

export function writeAddress() {
  if (unwritten && unwritten.over === location.hash) history.replaceState(null, "", unwritten.address);
  unwritten = null;
}

export function go(address) {
  writeAddress();
  location.hash = address;
}

export function remember({ page, id }, settings) {
  const address = `#/${page}${id && `/${id}`}?${query(Object.fromEntries(Object.entries(settings).sort()))}`.replace(/\?$/, "");
  if (places[page]?.address !== address) places[page] = { address, scroll: 0 };
  if (LISTS.includes(page)) sessionStorage.setItem("origin", page);
  if (!unwritten) setTimeout(writeAddress, WRITE_MS);
  unwritten = { address, over: location.hash };
}

export function rememberScroll(page) {
  if (places[page]) places[page].scroll = scrollY;
  sessionStorage.setItem("places", JSON.stringify(places));
}

export const scrollOf = (page) => places[page]?.scroll ?? 0;

history.scrollRestoration = "manual";
addEventListener("click", writeAddress, { capture: true });
