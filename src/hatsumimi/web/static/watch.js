// Watching a thing: its description, and ticks on the posts that the judgement is least sure of.

import { query } from "./api.js";
import { ask, button, field, fill, h } from "./dom.js";
import { save, seenOf } from "./edits.js";
import { highlighted } from "./entry.js";
import { t } from "./strings.js";

/** For an entry or a topic. */
export function startWatching(thing) {
  const { name, category, aliases } = thing;
  const known = thing.id ? { seen: seenOf(thing) } : { category, aliases, seen: { about: null } };
  return ask(t.watch.title(name), (close) => {
    const input = h("input", { value: thing.about ?? "", lang: "ja", autofocus: true, placeholder: t.watch.example });
    const problem = h("p.problem", { role: "alert" });
    const submit = h("button.primary", null, t.watch.start);
    const onsubmit = async (event) => {
      event.preventDefault();
      submit.disabled = true;
      try {
        close(await save("POST", "watched", { name, about: input.value.trim(), ...known }, () => t.watch.started(name)));
      } catch (error) {
        if (!problem.isConnected) throw error;
        fill(problem, error.message);
        submit.disabled = false;
      }
    };
    return h("form", { onsubmit }, field(t.watch.about, input), h("p.muted", null, t.watch.hint), h("footer", null, problem, submit));
  });
}

export const watchButton = (onclick) => button(t.watch.start, onclick, { key: "W", glyph: "watch" });

/** The card of a watched entry. `edit(method, path, body, describe)` saves a step. */
export function watchCard(entry, questions, { describe, edit }) {
  const answer = (question, about) => question &&
    edit("POST", `entries/${entry.id}/examples`, { examples: [{ text: question.text, about }] }, () => t.watch.did[about](entry.name));
  const stop = () => edit("DELETE", `watched/${entry.id}?${query({ seen_name: entry.name })}`, null, () => t.watch.stopped(entry.name));
  const row = (question, at) => h("li", null,
    h("p", { lang: "ja" }, highlighted(question.text, entry, 100, 200)),
    h("div.toolbar", null,
      button(t.watch.yes, () => answer(question, true), { kind: "accept", glyph: "accept", key: !at && "Y" }),
      button(t.watch.no, () => answer(question, false), { kind: "reject", glyph: "reject", key: !at && "O" }),
      h("small", null, t.watch.counted[question.score >= 0.5])));
  const element = h("section.card.padded.watch", null,
    h("header.toolbar", null,
      h("h2", null, t.trends.watched),
      h("p", { lang: "ja" }, entry.about),
      h("span.spacer"),
      button(t.watch.describe, describe, { key: "W", kind: "quiet" }),
      button(t.watch.stop, stop, { kind: "quiet" })),
    h("p.muted", null, questions.length ? t.watch.lead : t.watch.noQuestions),
    h("ol.evidence.questions", null, questions.map(row)));
  return { element, keys: { y: () => answer(questions[0], true), o: () => answer(questions[0], false) } };
}
