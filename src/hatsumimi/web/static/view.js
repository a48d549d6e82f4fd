// One visit to a page: its settings in the address, loading, following the knowledge base, and trying again.

import { remember, scrollOf } from "./address.js";
import { refreshSummary, summary } from "./api.js";
import { complain, fill } from "./dom.js";
import { unsaved } from "./edits.js";
import { t } from "./strings.js";

/** While posts stream in, a page rests this many times as long as it took to load. */
const REST = 5;

/**
 * `build(view)` gives the page: its `element`, `fetch(isRefresh)` and `draw(data, isRefresh)`, and optionally `keys`,
 * `shown()`, `undone(entries)` in place of a load, and `follow()`, which is true if it has spared one.
 * During a refresh, what is on show stays in use.
 */
export class View {
  settings = {};
  page = {};
  /** What is on show is not what was asked for, so keys must not act on it. */
  isBehind = true;
  /** Why the latest load failed. */
  error = null;
  #address; #main; #build; #loads = 0; #isLoading = false; #revision; #drawn; #restsUntil = 0; #controls = new Map();

  constructor(address, main, build) {
    [this.#address, this.#main, this.#build] = [address, main, build];
    this.id = address.id;
    fill(main);
  }

  /** Take from the address the settings that `rules` allow, by key. */
  accept(rules) {
    for (const [key, allows] of Object.entries(rules)) {
      const value = this.#address.settings[key];
      if (value && allows(value)) this.settings[key] = value;
    }
    return this.settings;
  }

  /** A control whose value always shows a setting. */
  bind(key, control) {
    this.#controls.set(key, control);
    return control;
  }

  /** Change settings that need no load, such as the place in a list. */
  keep(changes) {
    if (this.isOpen) remember(this.#address, Object.assign(this.settings, changes));
    for (const [key, value] of Object.entries(changes)) {
      const control = this.#controls.get(key);
      if (control && control.value !== value) control.value = value;
    }
  }

  set(changes) {
    this.keep(changes);
    return this.load();
  }

  async load(isRefresh = false) {
    if (!this.isOpen) return;
    isRefresh &&= !this.isBehind;
    const own = ++this.#loads, started = Date.now(), isCurrent = () => own === this.#loads && this.isOpen;
    this.#isLoading = true;
    this.isBehind = !isRefresh;
    this.#announce();
    try {
      if (!summary.revision) await refreshSummary();
      if (!isCurrent()) return;
      if (!this.page.element) this.#open();
      this.#revision = summary.revision;
      const data = await this.page.fetch(isRefresh);
      if (!isCurrent()) return;
      this.#draw(data, isRefresh);
      [this.error, this.isBehind] = [null, false];
    } catch (error) {
      if (!isCurrent()) return;
      [this.error, this.isBehind] = [error, true];
    }
    this.#isLoading = false;
    this.#restsUntil = Date.now() + REST * (Date.now() - started);
    this.#announce();
  }

  /** The summary has been read again. */
  follow() {
    if (this.#isLoading || unsaved) return;
    const hasChanged = this.#revision !== summary.revision;
    if (this.error) {
      if (hasChanged || ![404, 422].includes(this.error.status)) this.load();
    } else if (hasChanged && this.page.follow?.()) this.#revision = summary.revision;
    else if (hasChanged && Date.now() >= this.#restsUntil) this.load(true);
  }

  get isOpen() {
    return this.#main !== null;
  }

  close() {
    this.#main = null;
  }

  #open() {
    this.page = this.#build(this);
    fill(this.#main, this.page.element);
    const ignored = Object.entries(this.#address.settings).filter(([key, value]) => value && !this.settings[key]);
    if (ignored.length) complain(t.ignored(ignored.map((pair) => pair.join("=")).join(", ")));
    this.keep({});
  }

  #draw(data, isRefresh) {
    const drawn = JSON.stringify([data]), isFirst = !this.#drawn, scroll = scrollOf(this.#address.page);
    if (isRefresh && drawn === this.#drawn) return;
    if (isFirst) scrollTo(0, 0);
    this.page.draw(data, isRefresh);
    this.#drawn = drawn;
    if (isFirst && scroll) scrollTo(0, scroll);
    if (isFirst) this.page.shown?.();
  }

  #announce() {
    this.#main.ariaBusy = (this.#isLoading && this.isBehind) || null;
    this.#main.classList.toggle("behind", this.isBehind);
    dispatchEvent(new Event("view"));
  }
}
