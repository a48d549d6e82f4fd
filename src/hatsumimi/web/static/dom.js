// Building elements. Strings only ever become text nodes, so nothing in a post can become markup.

import { t } from "./strings.js";

const TYPING_MS = 120, TOAST_MS = 6000;

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** Replace an element's children. Lists are flattened; null, false and "" are passed over. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** `h("a.button.primary", {href}, "text")` */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, children);
}

export function svg(tag, attributes, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const ICONS = {
  inbox: "M3 13l3-8h12l3 8v6H3zM3 13h5l1 3h6l1-3h5",
  trends: "M3 17l6-6 4 4 8-8M15 7h6v6",
  try: "M4 6h16M4 12h6M4 18h10M14 10h6v4h-6z",
  export: "M12 4v11M7 10l5 5 5-5M4 20h16",
  aliases: "M10 14a4 4 0 005.7 0l3-3A4 4 0 0013 5.3l-1 1M14 10a4 4 0 00-5.7 0l-3 3a4 4 0 005.7 5.7l1-1",
  watch: "M2 12s3.6-7 10-7 10 7 10 7-3.6 7-10 7S2 12 2 12zM12 9a3 3 0 100 6 3 3 0 000-6z",
  accept: "M5 12.5l4.5 4.5L19 7.5",
  reject: "M6 6l12 12M18 6L6 18",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 010 10h-3",
  theme: "M20 14.5A8.5 8.5 0 019.5 4 8.5 8.5 0 1020 14.5z",
  keys: "M3 7h18v11H3zM7 11h.01M11 11h.01M15 11h.01M8 15h8",
};

export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
}

export function button(label, onclick, { key, kind, glyph, ...attributes } = {}) {
  const hint = key && h("kbd", { "aria-hidden": "true" }, key);
  const all = { type: "button", onclick, "aria-keyshortcuts": key, ...attributes };
  return h(kind ? `button.${kind}` : "button", all, glyph && icon(glyph), label, hint);
}

/** `options` are [value, label] pairs. */
export function select(label, options, chosen, onchange) {
  const choices = options.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("select", { "aria-label": label, onchange: ({ target }) => onchange(target.value) }, choices);
}

export function field(label, control) {
  return h("label.field", null, h("span", null, label), control);
}

/** Call `work` once input has paused. Its `isLatest()` turns false when newer input arrives. */
export function debounced(work, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    const own = (timer = setTimeout(() => work(() => own === timer), milliseconds));
  };
}

/** Whether a key belongs to an input method. Safari ends the composition before the key that ends it comes. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

/** Call `work(value)` once typing has paused or the field is left, but not for what an input method is still composing. */
export function onTyped(input, work) {
  let last = input.value, isOpen = false;
  const flush = () => !isOpen && input.value !== last && work((last = input.value));
  const soon = debounced(flush, TYPING_MS);
  for (const [type, then] of Object.entries({ input: soon, compositionend: soon, blur: flush })) {
    input.addEventListener(type, (event) => {
      isOpen = event.isComposing;
      then();
    });
  }
  return input;
}

let toastTimer;

export function toast(message, action) {
  const area = document.getElementById("toast");
  fill(area, h("div", null, h("span", null, message), action));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(area), TOAST_MS);
}

const closeButton = (onclick) => button(null, onclick, { kind: "quiet", glyph: "reject", "aria-label": t.close });

/** Unlike a toast, it stays until it is closed, and a later one joins it. */
export function complain(message) {
  const area = document.getElementById("complaints");
  const messages = new Set([...area.querySelectorAll("li")].map((item) => item.textContent)).add(message);
  fill(area, h("div", null, h("ul", null, [...messages].map((text) => h("li", null, text))), closeButton(() => fill(area))));
}

/** Show a modal dialog. `content(close)` builds it; the promise gives what `close` got, or undefined. */
export function ask(title, content) {
  return new Promise((resolve) => {
    const close = (result) => {
      dialog.close();
      dialog.remove();
      resolve(result);
    };
    const dialog = h("dialog", { "aria-label": title, oncancel: () => close(), onclose: () => close() });
    document.body.append(fill(dialog, h("header", null, h("h2", null, title), closeButton(() => close())), content(close)));
    dialog.showModal();
  });
}
