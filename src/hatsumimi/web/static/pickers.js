// Dialogs that choose one thing from a list, by typing or with the arrow keys.

import { get, summary } from "./api.js";
import { chip, labelOf } from "./categories.js";
import { sensesOf } from "./charts.js";
import { ask, fill, h } from "./dom.js";
import { language, number, t } from "./strings.js";

/** `find(text)` gives the choices, or a promise of them; `show(choice)` gives one's content. */
function pick(title, find, show) {
  return ask(title, (close) => {
    let choices = [], at = 0, pending;
    const list = h("ul.choices", { role: "listbox", id: "choices", "aria-label": title });
    const point = (to) => {
      at = Math.max(0, Math.min(to, choices.length - 1));
      choices.forEach((_, row) => list.children[row].setAttribute("aria-selected", row === at));
      input.setAttribute("aria-activedescendant", `choice-${at}`);
      list.children[at].scrollIntoView({ block: "nearest" });
    };
    const search = () => {
      const own = (pending = Promise.resolve(find(input.value.trim())).then((found) => {
        if (own !== pending) return;
        choices = found;
        const option = (choice, row) =>
          h("li", { role: "option", id: `choice-${row}`, onclick: () => close(choice) }, show(choice));
        fill(list, found.length ? found.map(option) : h("li.muted", null, t.noMatch));
        point(0);
      }));
    };
    const onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step && !event.isComposing) {
        event.preventDefault();
        point(at + step);
      }
    };
    const onsubmit = async (event) => {
      event.preventDefault();
      await pending;
      if (choices.length) close(choices[at]);
    };
    const input = h("input", {
      autofocus: true, autocomplete: "off", placeholder: t.filter, maxlength: 255, oninput: search, onkeydown,
      role: "combobox", "aria-label": title, "aria-controls": "choices", "aria-expanded": "true",
    });
    search();
    return h("form", { onsubmit }, input, list);
  });
}

const COMMON = ["product", "corporation", "person", "artwork", "occasion", "goe", "performing_group"];

/** The senses seen in the entry's posts come first. */
export async function pickCategory(entry) {
  const likely = [...(entry ? sensesOf(entry).map(([key]) => key) : []), ...COMMON];
  const rank = ({ key }) => (likely.includes(key) ? likely.indexOf(key) : likely.length);
  const ordered = summary.categories.toSorted((a, b) => rank(a) - rank(b));
  const find = (text) => {
    const wanted = text.normalize("NFKC").toLowerCase();
    const labels = (category) => [category.key, category.ja, labelOf(category.key)].map((label) => label.toLowerCase());
    return [...new Set([
      ...ordered.filter((category) => labels(category).some((label) => label.startsWith(wanted))),
      ...ordered.filter((category) => [...labels(category), category.covers.toLowerCase()].join().includes(wanted)),
    ])];
  };
  const show = ({ key, covers }) => [chip(key), h("small", null, language === "ja" ? key : covers)];
  return (await pick(t.category, find, show))?.key;
}

function sharedStart(a, b) {
  let length = 0;
  while (length < a.length && a[length].toLowerCase() === b[length]?.toLowerCase()) length += 1;
  return length;
}

/** Before anything is typed, it offers the names that start alike. */
export function pickMergeTarget(entry) {
  const find = async (text) => {
    const search = text || [...entry.name].slice(0, 3).join("");
    const { entries } = await get("entries", { search, status: ["found", "accepted"], sort: "count", limit: 20 });
    const others = entries.filter((other) => other.id !== entry.id);
    return text ? others : others.sort((a, b) => sharedStart(b.name, entry.name) - sharedStart(a.name, entry.name));
  };
  const show = (other) =>
    [h("b", { lang: "ja" }, other.name), chip(other.category), h("small", null, t.posts(number(other.count)))];
  return pick(t.mergeTitle(entry.name), find, show);
}
