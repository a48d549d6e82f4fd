// Dialogs that choose one thing from a list, by typing or with the arrow keys.

import { get, summary } from "./api.js";
import { chip, labelOf, wordsFor } from "./categories.js";
import { sensesOf } from "./charts.js";
import { ask, fill, h, isComposing } from "./dom.js";
import { language, number, t } from "./strings.js";

const MOST_TARGETS = 20;

/** `find(text)` gives the `choices`, and a `note` on any that are left out; `show(choice)` gives one's content. */
function pick(title, find, show) {
  return ask(title, (close) => {
    let choices = [], at = 0, pending;
    const list = h("ul.choices", { role: "listbox", id: "choices", "aria-label": title });
    const note = h("p.muted");
    const point = (to) => {
      at = Math.max(0, Math.min(to, choices.length - 1));
      choices.forEach((_, row) => list.children[row].setAttribute("aria-selected", row === at));
      input.setAttribute("aria-activedescendant", `choice-${at}`);
      list.children[at]?.scrollIntoView({ block: "nearest" });
    };
    const search = () => {
      const own = (pending = find(input.value.trim()).catch((error) => ({ choices: [], note: error.message })).then((found) => {
        if (own !== pending) return;
        choices = found.choices;
        const option = (choice, row) =>
          h("li", { role: "option", id: `choice-${row}`, onclick: () => close(choice) }, show(choice));
        fill(list, choices.map(option));
        fill(note, found.note || (!choices.length && t.noMatch));
        point(0);
      }));
    };
    const onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step && !isComposing(event)) {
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
      autofocus: true, autocomplete: "off", placeholder: t.filter, oninput: search, onkeydown,
      role: "combobox", "aria-label": title, "aria-controls": "choices", "aria-expanded": "true",
    });
    search();
    return h("form", { onsubmit }, input, list, note);
  });
}

const COMMON = ["product", "corporation", "person", "artwork", "occasion", "goe", "performing_group", "gpe"];

/** The senses seen in the entry's posts come first. */
export async function pickCategory(entry) {
  const likely = [...(entry ? sensesOf(entry).map(([key]) => key) : []), ...COMMON];
  const rank = ({ key }) => (likely.includes(key) ? likely.indexOf(key) : likely.length);
  const ordered = summary.categories.toSorted((a, b) => rank(a) - rank(b));
  const find = async (text) => {
    const wanted = text.normalize("NFKC").toLowerCase();
    const labels = (category) => [category.key, category.ja, labelOf(category.key)].map((label) => label.toLowerCase());
    const tests = [
      (category) => labels(category).some((label) => label.startsWith(wanted)),
      (category) => wordsFor(category).includes(wanted),
      (category) => [...labels(category), ...wordsFor(category), category.covers.toLowerCase()].join().includes(wanted),
    ];
    return { choices: [...new Set(tests.flatMap((test) => ordered.filter(test)))] };
  };
  const show = ({ key, covers }) => [chip(key), h("small", null, language === "ja" ? key : covers)];
  return (await pick(t.category, find, show))?.key;
}

/** Before anything is typed, it offers the likely ones. */
export function pickMergeTarget(entry) {
  const find = async (search) => {
    if (!search) return { choices: await get(`entries/${entry.id}/alike`, { limit: MOST_TARGETS }), note: t.typeForOthers };
    const filters = { status: ["found", "accepted"], sort: "count", limit: MOST_TARGETS };
    const [exact, { entries, total }] = await Promise.all([get("named", { name: search }), get("entries", { search, ...filters })]);
    const byId = new Map([...exact, ...entries].map((other) => [other.id, other]));
    byId.delete(entry.id);
    return { choices: [...byId.values()], note: total > entries.length && t.typeToNarrow(number(total - entries.length)) };
  };
  const show = (other) =>
    [h("b", { lang: "ja" }, other.name), chip(other.category),
      h("small", null, other.status === "rejected" ? t.ways.restored : t.posts(number(other.count)))];
  return pick(t.mergeTitle(entry.name), find, show);
}
