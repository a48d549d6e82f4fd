// The frame round the pages: navigation, what is failing or unsaved, language and theme.

import { addressOf, currentAddress, go, rememberScroll, writeAddress } from "./address.js";
import { refreshSummary, summary } from "./api.js";
import { ask, button, complain, fill, h, icon } from "./dom.js";
import { undo, unsaved } from "./edits.js";
import { emptyState } from "./entry.js";
import { listenForKeys } from "./input.js";
import { aliasesPage } from "./pages/aliases.js";
import { apiPage } from "./pages/api.js";
import { exportPage } from "./pages/export.js";
import { inboxPage } from "./pages/inbox.js";
import { namePage } from "./pages/name.js";
import { topicPage } from "./pages/topic.js";
import { trendsPage } from "./pages/trends.js";
import { tryPage } from "./pages/try.js";
import { language, number, t } from "./strings.js";
import { View } from "./view.js";

const POLL_MS = 3000;
const PAGES = new Map(Object.entries({
  inbox: inboxPage, trends: trendsPage, try: tryPage, export: exportPage, aliases: aliasesPage,
  name: namePage, topic: topicPage, api: apiPage,
}));
const noSuchPage = () => ({ element: emptyState(t.empty.page, h("a", { href: "#/inbox" }, t.nav.inbox)), fetch() {}, draw() {} });

const root = document.documentElement;
const waiting = { inbox: h("span.count"), aliases: h("span.count") };
const links = Object.keys(t.nav).map((name) => {
  const onclick = ({ currentTarget }) => (currentTarget.href = addressOf(name));
  return h("a", { href: `#/${name}`, "data-page": name, onclick }, icon(name), t.nav[name], waiting[name]);
});
const fileName = h("span.file"), saving = h("span.saving", { role: "status" });
const failure = h("span"), banner = document.getElementById("failure");
let view, shownPage, pollError = null;

function show() {
  const address = currentAddress();
  rememberScroll(shownPage);
  shownPage = address.page;
  document.title = `${t.nav[shownPage] ? `${t.nav[shownPage]} · ` : ""}hatsumimi`;
  for (const link of links) link.ariaCurrent = link.dataset.page === shownPage ? "page" : null;
  // It would decide on a name that is no longer on show.
  for (const dialog of summary.revision ? document.querySelectorAll("dialog") : []) dialog.close();
  view?.close();
  view = new View(address, document.querySelector("main"), PAGES.get(shownPage) ?? noSuchPage);
  view.load();
}

function drawFailure() {
  const error = view.error ?? pollError;
  banner.hidden = !error;
  fill(failure, error?.message);
}

async function check() {
  pollError = await refreshSummary().then(() => null, (error) => error);
  drawFailure();
}

async function poll() {
  // A person who closed the token's dialog is not asked again and again.
  if (!document.hidden && (view.error ?? pollError)?.status !== 401) await check();
  setTimeout(poll, POLL_MS);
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

const globalKeys = { "?": showKeys, u: () => undo() };
links.forEach((link, at) => (globalKeys[at + 1] = () => go(addressOf(link.dataset.page))));
listenForKeys((key) => view.page.keys?.[key] ?? globalKeys[key]);

addEventListener("hashchange", show);
addEventListener("beforeunload", writeAddress);
addEventListener("pagehide", () => rememberScroll(shownPage));
addEventListener("unhandledrejection", (event) => {
  complain(event.reason.message);
  // Any other is a fault of this page, and belongs in the console too.
  if (event.reason.constructor === Error) event.preventDefault();
});
addEventListener("view", drawFailure);
addEventListener("unsaved", () => fill(saving, unsaved > 0 && t.unsaved(number(unsaved))));
addEventListener("undone", ({ detail }) => (view.page.undone ? view.page.undone(detail) : view.load()));
addEventListener("summary", () => {
  fill(waiting.inbox, summary.counts.found > 0 && number(summary.counts.found));
  fill(waiting.aliases, summary.suggestions > 0 && number(summary.suggestions));
  fill(fileName, summary.name).title = summary.path;
  view.follow();
});

root.lang = language;
root.dataset.theme = localStorage.getItem("theme") ?? "";
const tool = (glyph, label, onclick, kind = "quiet") =>
  button(null, onclick, { kind, glyph, title: label, "aria-label": label });
fill(document.getElementById("top"),
  h("a.brand", { href: "#/inbox" }, h("img", { src: "static/icon.svg", alt: "" }), h("span", null, "hatsumimi")),
  h("nav", null, links),
  fileName,
  saving,
  h("a.api", { href: "#/api", title: t.api.title }, "API"),
  button(t.otherLanguage, switchLanguage, { kind: "quiet" }),
  tool("theme", t.theme, switchTheme),
  tool("keys", t.shortcuts, showKeys, "quiet.for-keyboard"));
fill(banner, failure, button(t.retry, () => (view.error ? view.load() : check())));
show();
setTimeout(poll, POLL_MS);
