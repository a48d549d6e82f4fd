// Categories' labels and colours.

import { summary } from "./api.js";
import { h, select } from "./dom.js";
import { language, t } from "./strings.js";

const GROUP_HUES = { person: 15, organisation: 300, place: 150, facility: 195, product: 255, event: 60, term: 115 };
const OWN_HUES = { artwork: 345, publication: 345, character: 40, food: 80 };

const find = (key) => summary.categories.find((category) => category.key === key);

export function labelOf(key) {
  const own = language === "ja" ? find(key)?.ja : null;
  return Object.hasOwn(t.categories, key) ? t.categories[key] : own || key.replaceAll("_", " ");
}

export const hueOf = (key) => OWN_HUES[key] ?? GROUP_HUES[find(key)?.group] ?? 90;

export function chip(key) {
  return h("span.chip", { "--hue": hueOf(key), title: key }, labelOf(key));
}

export function categorySelect(chosen, onchange) {
  const options = summary.categories.map(({ key }) => [key, labelOf(key)]);
  options.sort((a, b) => a[1].localeCompare(b[1], language));
  return select(t.category, [["", t.allCategories], ...options], chosen, onchange);
}
