// The frame round the pages: navigation, keys, language and theme.

import { addressOf, currentAddress } from "./address.js";
import { refreshSummary, summary } from "./api.js";
import { ask, button, fill, h, icon, toast } from "./dom.js";
import { emptyState } from "./entry.js";
import { aliasesPage } from "./pages/aliases.js";
import { exportPage } from "./pages/export.js";
import { inboxPage } from "./pages/inbox.js";
import { namePage } from "./pages/name.js";
import { topicPage } from "./pages/topic.js";
import { trendsPage } from "./pages/trends.js";
import { tryPage } from "./pages/try.js";
import { language, number, t } from "./strings.js";

const POLL_MS = 5000;
// Each takes the address, and gives `{element, keys, shown, counted}`; all but the first are optional.
const PAGES = {
  inbox: inboxPage, trends: trendsPage, try: tryPage, export: exportPage, aliases: aliasesPage, name: namePage, topic: topicPage,
};

const root = document.documentElement;
const main = document.querySelector("main");
const waiting = { inbox: h("span.count"), aliases: h("span.count") };
const links = Object.keys(t.nav).map((name) =>
  h("a", { href: `#/${name}`, "data-page": name }, icon(name), t.nav[name], waiting[name]));
const fileName = h("span.file");
let page = {}, visits = 0;

async function show() {
  const address = currentAddress(), visit = ++visits;
  page = {};
  document.title = `${t.nav[address.page] ?? t.name} · hatsumimi`;
  for (const link of links) link.ariaCurrent = link.dataset.page === address.page ? "page" : null;
  let next;
  try {
    if (!summary.categories) await refreshSummary();
    next = await (Object.hasOwn(PAGES, address.page) ? PAGES[address.page] : inboxPage)(address);
  } catch (error) {
    next = { element: emptyState([error.message, ""], h("a", { href: "#/inbox" }, t.nav.inbox)) };
  }
  if (visit !== visits) return;
  page = next;
  fill(main, page.element);
  scrollTo(0, 0);
  page.shown?.();
}

function switchTheme() {
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("theme", (root.dataset.theme = isDark ? "light" : "dark"));
}

function switchLanguage() {
  localStorage.setItem("language", language === "ja" ? "en" : "ja");
  location.reload();
}

function showKeys() {
  const row = ([keys, what]) => [h("dt", null, keys.split(" ").map((key) => h("kbd", null, key))), h("dd", null, what)];
  ask(t.shortcuts, () => h("dl.shortcuts", null, Object.entries(t.keys).map(row)));
}

const globalKeys = { "?": showKeys };
links.forEach((link, at) => {
  link.addEventListener("click", () => (link.href = addressOf(link.dataset.page)));
  globalKeys[at + 1] = () => link.click();
});

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.target.closest("dialog")) return;
  if (event.target.matches("input, textarea, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  if (event.key === "Enter" && event.target.matches("a, button, summary")) return;
  // With a Japanese input method on, a letter comes as "Process" or as kana.
  const isHidden = event.key === "Process" || /^[ぁ-ん]$/.test(event.key);
  const key = (isHidden ? event.code.replace(/^(Key|Digit)/, "") : event.key).toLowerCase();
  const action = page.keys?.[key] ?? globalKeys[key];
  if (!action) return;
  event.preventDefault();
  // A key held down may scroll, but must not decide on names unseen.
  if (!event.repeat || /^(j|k|arrow.*)$/.test(key)) action();
});
addEventListener("hashchange", show);
addEventListener("unhandledrejection", (event) => toast(event.reason.message, { isError: true }));
addEventListener("summary", () => {
  fill(waiting.inbox, summary.counts.found > 0 && number(summary.counts.found));
  fill(waiting.aliases, summary.suggestions > 0 && number(summary.suggestions));
  fill(fileName, summary.name);
  page.counted?.();
});
setInterval(() => summary.categories && !document.hidden && refreshSummary(), POLL_MS);

root.lang = language;
root.dataset.theme = localStorage.getItem("theme") ?? "";
const tool = (glyph, label, onclick, kind = "quiet") =>
  button(null, onclick, { kind, glyph, title: label, "aria-label": label });
fill(document.getElementById("top"),
  h("a.brand", { href: "#/inbox" }, h("img", { src: "static/icon.svg", alt: "" }), "hatsumimi"),
  h("nav", null, links),
  fileName,
  button(t.otherLanguage, switchLanguage, { kind: "quiet" }),
  tool("theme", t.theme, switchTheme),
  tool("keys", t.shortcuts, showKeys, "quiet.for-keyboard"));
show();
