// The settings that choose entries: what an address may hold, and the controls that show it.

import { summary } from "./api.js";
import { labelOf } from "./categories.js";
import { field, h, onTyped, select } from "./dom.js";
import { language, t } from "./strings.js";

const MOST_SEARCH_CHARS = 255, FIRST_DAY = "1990-01-01", LAST_DAY = "2999-12-31";

export const oneOf = (...values) => (value) => values.includes(value);
export const isCount = (value) => /^\d{1,9}$/.test(value);
export const isDay = (value) => FIRST_DAY <= value && value <= LAST_DAY && new Date(value).toJSON()?.slice(0, 10) === value;
export const isCategory = (value) => summary.categories.some(({ key }) => key === value);

export const FILTER_RULES = {
  search: (value) => value.length <= MOST_SEARCH_CHARS,
  category: isCategory,
  novelty: oneOf("emerging", "established"),
  names_only: oneOf("true"),
  min_score: (value) => /^(0(\.\d+)?|1(\.0+)?)$/.test(value),
  since: isDay,
  until: isDay,
  listed: oneOf("true", "false"),
  watched: oneOf("true"),
};

/** The settings that the server takes as filters. */
export const filtersIn = (settings) =>
  Object.fromEntries(Object.keys(FILTER_RULES).filter((key) => settings[key]).map((key) => [key, settings[key]]));

/** `onchange` hears only of whole days, and of an emptied field. */
export function dayInput(label, value, onchange) {
  const changed = ({ target }) => target.validity.valid && onchange(target.value);
  return h("input", { type: "date", "aria-label": label, min: FIRST_DAY, max: LAST_DAY, value, onchange: changed });
}

export const checkbox = (label, checked, onchange) => h("label.check", null,
  h("input", { type: "checkbox", checked, onchange: ({ target }) => onchange(target.checked ? "true" : "") }), label);

export function categoryOptions() {
  const options = summary.categories.map(({ key }) => [key, labelOf(key)]);
  return [["", t.allCategories], ...options.sort((a, b) => a[1].localeCompare(b[1], language))];
}

/** A control for each filter, by key. Rare ones have theirs only if the address sets them. */
export function filterControls({ settings }, set) {
  const setter = (key) => (value) => set({ [key]: value });
  const choice = (key, label, options) => select(label, options, settings[key], setter(key));
  const day = (key) => field(t.filters[key], dayInput(t.filters[key], settings[key], setter(key)));
  const scores = [...new Set(["0.7", "0.8", "0.9", settings.min_score ?? "0.9"])].sort();
  const search = h("input.search", { type: "search", value: settings.search, placeholder: t.search, "aria-label": t.search });
  return {
    search: onTyped(search, setter("search")),
    category: choice("category", t.category, categoryOptions()),
    novelty: choice("novelty", t.novelty, [["", t.anyNovelty], ...Object.entries(t.novelties)]),
    names_only: choice("names_only", t.namesAndTerms, [["", t.namesAndTerms], ["true", t.namesOnly]]),
    min_score: choice("min_score", t.score, [["", t.anyScore], ...scores.map((least) => [least, `${t.score} ≥ ${least}`])]),
    since: day("since"),
    until: settings.until && day("until"),
    listed: settings.listed && choice("listed", t.listed, [["", t.status.all], ["true", t.listed], ["false", t.filters.unlisted]]),
    watched: checkbox(t.filters.watched, settings.watched, setter("watched")),
  };
}
