// Which keys are shortcuts, and which clicks are slips.

import { isComposing } from "./dom.js";

const DOUBLE_MS = 400, DOUBLE_PIXELS = 30;
const TEXT = "textarea, input:not([type=checkbox], [type=date])";

let isTabbing = false, tabbedTo = null, lastClick = null;

/** A control that was reached with Tab keeps its keys. One that was clicked hands them back to the page. */
function isForControl({ target, key }) {
  if (target.matches(TEXT) || (CSS.supports("selector(:open)") && target.matches("select:open, input:open"))) return true;
  if (target.matches("[type=date]") && /^(\d|Arrow.*|\/)$/.test(key)) return true;
  if (target !== tabbedTo) return false;
  return target.matches("input, select") ? key !== "Enter" : key === "Enter";
}

/** `actionFor(key)` gives what a shortcut does, if anything. Keys are in lower case. */
export function listenForKeys(actionFor) {
  addEventListener("keydown", (event) => {
    const { target } = event;
    isTabbing = event.key === "Tab";
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || target.closest("dialog")) return;
    if (event.key === "Escape" && target.matches("input, textarea, select")) return isComposing(event) || target.blur();
    if (event.defaultPrevented || isForControl(event)) return;
    // With a Japanese input method on, a letter comes as "Process" or as kana.
    const isHidden = event.key === "Process" || /^[ぁ-ん]$/.test(event.key);
    const key = (isHidden ? event.code.replace(/^(Key|Digit)/, "") : event.key).toLowerCase();
    const action = actionFor(key);
    if (!action) return;
    event.preventDefault();
    if (target !== tabbedTo) target.blur();
    // A key held down may scroll, but must not decide on names unseen.
    if (!event.repeat || /^(j|k|arrow.*)$/.test(key)) action();
  });
}

addEventListener("focusin", ({ target }) => (tabbedTo = isTabbing ? target : null));
addEventListener("pointerdown", () => ([isTabbing, tabbedTo] = [false, null]));

// The second click of a double would land on whatever the first has put under the pointer, such as the next name.
addEventListener("click", (event) => {
  if (!event.detail || event.target.closest("[data-repeats], label, input, select, textarea")) return;
  const isSecond = lastClick && Math.hypot(event.x - lastClick.x, event.y - lastClick.y) < DOUBLE_PIXELS
    && (event.detail > 1 || event.timeStamp - lastClick.timeStamp < DOUBLE_MS);
  // Or Space would press it again.
  if (!event.target.closest("dialog")) event.target.closest("button")?.blur();
  if (!isSecond) return void (lastClick = event);
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });
