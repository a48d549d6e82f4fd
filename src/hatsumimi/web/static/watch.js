// Watching a thing: its description, and ticks on the posts that the judgement is least sure of.

import { get, inTurn, refreshSummary } from "./api.js";
import { ask, button, field, fill, h, toast } from "./dom.js";
import { highlighted } from "./entry.js";
import { t } from "./strings.js";

/** For an entry or a topic. Gives the entry as it then is, or undefined. */
export function startWatching({ name, category, about, id, aliases }) {
  return ask(t.watch.title(name), (close) => {
    const input = h("input", { value: about ?? "", lang: "ja", autofocus: true, maxlength: 500, placeholder: t.watch.example });
    const problem = h("p.problem", { role: "alert" });
    const submit = h("button.primary", null, t.watch.start);
    const onsubmit = async (event) => {
      event.preventDefault();
      submit.disabled = true;
      try {
        close(await inTurn("POST", "watched", { name, about: input.value.trim(), ...(!id && { category, aliases }) }));
        refreshSummary();
      } catch (error) {
        fill(problem, error.message);
        submit.disabled = false;
      }
    };
    return h("form", { onsubmit }, field(t.watch.about, input), h("p.muted", null, t.watch.hint), h("footer", null, problem, submit));
  });
}

export const watchButton = (onclick) => button(t.watch.start, onclick, { key: "W", glyph: "watch" });

/** The card of a watched entry. `changed(entry)` hears of its new counts; `undo` is offered after each step. */
export function watchCard(entry, { describe, changed, undo }) {
  const list = h("ol.evidence.questions", { "aria-busy": "true" });
  let questions = [];
  const done = (latest, message) => {
    changed(latest);
    toast(message, { action: button(t.undo, undo, { key: "U" }) });
  };

  async function answer(question, about) {
    // Once, however fast the keys come: the next question is not yet on show.
    if (!question || list.ariaBusy) return;
    list.ariaBusy = "true";
    const taught = inTurn("POST", `entries/${entry.id}/examples`, { examples: [{ text: question.text, about }] });
    done(await taught.finally(() => (list.ariaBusy = null)), t.watch.did[about](entry.name));
  }

  const row = (question, at) => h("li", null,
    h("p", { lang: "ja" }, highlighted(question.text, entry, 100, 200)),
    h("div.toolbar", null,
      button(t.watch.yes, () => answer(question, true), { kind: "accept", glyph: "accept", key: !at && "Y" }),
      button(t.watch.no, () => answer(question, false), { kind: "reject", glyph: "reject", key: !at && "O" }),
      h("small", null, t.watch.counted[question.score >= 0.5])));

  get(`entries/${entry.id}/questions`, { limit: 5 }).then((given) => {
    questions = given;
    list.ariaBusy = null;
    fill(list, given.length ? given.map(row) : h("li.muted", null, t.watch.noQuestions));
  });
  const stop = async () => done(await inTurn("DELETE", `watched/${entry.id}`), t.watch.stopped(entry.name));
  const element = h("section.card.padded.watch", null,
    h("header.toolbar", null,
      h("h2", null, t.trends.watched),
      h("p", { lang: "ja" }, entry.about),
      h("span.spacer"),
      button(t.watch.describe, describe, { key: "W", kind: "quiet" }),
      button(t.watch.stop, stop, { kind: "quiet" })),
    h("p.muted", null, t.watch.lead),
    list);
  return { element, keys: { y: () => answer(questions[0], true), o: () => answer(questions[0], false) } };
}
