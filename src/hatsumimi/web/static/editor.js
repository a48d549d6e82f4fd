// The dialog that fixes a name's boundary, spelling and reading.

import { get } from "./api.js";
import { ask, button, debounced, field, fill, h } from "./dom.js";
import { usesIn } from "./entry.js";
import { t } from "./strings.js";

const CONTEXT_CHARS = 24;

/** The name in one of its posts, with ends that move a character at a time. Null if no post holds it. */
function boundaryControl(entry, onmove) {
  const text = entry.evidence.find((post) => usesIn(post.text, entry).length)?.text;
  if (!text) return null;
  const chars = [...text];
  let [start, end] = usesIn(text, entry)[0].map((at) => [...text.slice(0, at)].length);
  const part = (from, to) => chars.slice(Math.max(from, 0), to).join("");
  const draw = () =>
    fill(view, part(start - CONTEXT_CHARS, start), h("mark", null, part(start, end)), part(end, end + CONTEXT_CHARS));
  const move = (isStart, step) => {
    if (isStart) start = Math.max(0, Math.min(start + step, end - 1));
    else end = Math.max(start + 1, Math.min(end + step, chars.length));
    draw();
    onmove(part(start, end));
  };
  const onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (step) move(event.shiftKey, step);
    else if (event.key === "Enter") view.closest("form").requestSubmit();
    else return;
    event.preventDefault();
  };
  const view = h("p.boundary", { tabindex: 0, lang: "ja", role: "group", "aria-label": t.boundary, onkeydown });
  const nudges = (label, isStart) => h("span", null, label, [["←", -1], ["→", 1]].map(([arrow, step]) =>
    button(arrow, () => move(isStart, step), { tabindex: -1, "data-repeats": true, "aria-label": `${label} ${arrow}` })));
  const hint = h("small.for-keyboard", null, t.boundaryHint);
  return [draw(), h("div.nudges", null, nudges(t.start, true), hint, nudges(t.end, false))];
}

/**
 * Gives what `save(changes)` gave. A refusal is shown in the dialog, which stays open. For some, `waysOn(error)` gives
 * a better message and, by label, what else a person might do.
 */
export function editName(title, entry, { save, waysOn, atReading }) {
  return ask(title, (close) => {
    const old = { name: entry.name, reading: entry.reading ?? "" };
    const input = (value) => h("input", { value, lang: "ja", autocomplete: "off" });
    const inputs = { name: input(old.name), reading: input(old.reading) };
    inputs.name.required = true;
    // Until a person types one, the reading shown is the one that the server will give the name.
    let isTyped = false;
    const followName = debounced(async (isLatest) => {
      const asked = { name: inputs.name.value.trim(), entry: entry.id, category: entry.category };
      // Saving will say what is wrong.
      const { reading } = await get("reading", asked).catch(() => ({}));
      if (isLatest() && !isTyped) inputs.reading.value = old.reading = reading ?? "";
    }, 100);
    inputs.name.addEventListener("input", followName);
    inputs.reading.addEventListener("input", () => (isTyped = true));
    const boundary = boundaryControl(entry, (name) => {
      inputs.name.value = name;
      followName();
    });
    (atReading ? inputs.reading : (boundary?.[0] ?? inputs.name)).autofocus = true;
    inputs.reading.select();
    const problem = h("p.problem", { role: "alert" });
    const submit = h("button.primary", null, t.save, h("kbd", { "aria-hidden": "true" }, "Enter"));
    const ways = h("div.ways");
    async function attempt(work) {
      if (submit.disabled) return;
      submit.disabled = true;
      try {
        close(await work());
      } catch (error) {
        if (!problem.isConnected) throw error;
        const [message, choices] = waysOn(error) || [error.message, {}];
        fill(problem, message);
        fill(ways, Object.entries(choices).map(([label, way]) => button(label, () => attempt(way))));
        inputs[error.field]?.select();
        inputs[error.field]?.focus();
        submit.disabled = false;
      }
    }
    const onsubmit = (event) => {
      event.preventDefault();
      const changed = Object.keys(old).filter((key) => inputs[key].value.trim() !== old[key] || (key === "reading" && isTyped));
      return attempt(() => changed.length && save(Object.fromEntries(changed.map((key) => [key, inputs[key].value.trim()]))));
    };
    return h("form", { onsubmit, oninput: () => (fill(problem), fill(ways)) },
      boundary, field(t.name, inputs.name), field(t.reading, inputs.reading), h("footer", null, problem, submit), ways);
  });
}
