// Downloading a dictionary, with the lines that install it.

import { downloadButton, get, query } from "../api.js";
import { button, complain, fill, h, select, toast } from "../dom.js";
import { FILTER_RULES, checkbox, filterControls, filtersIn, oneOf } from "../filters.js";
import { number, t } from "../strings.js";

const SPLIT_INTO_PARTS = ["kuromoji", "sudachi"], LEFT_OUT_AT_A_TIME = 1000;

const whyLeftOut = ({ kind, example, reason }) => t.export.reasons[kind]?.(example) ?? reason;

export function exportPage(view) {
  const settings = view.accept({
    target: Boolean, status: oneOf("accepted", "found"), ...FILTER_RULES, keep_ordinary: oneOf("true"), whole: oneOf("true"),
  });
  const set = (changes) => view.set(changes);
  let offers, mostLeftOut = LEFT_OUT_AT_A_TIME;
  const chosen = () => offers.find(({ target }) => target === settings.target) ?? offers[0];
  const splits = () => SPLIT_INTO_PARTS.includes(chosen().target);
  const options = () =>
    ({ ...filtersIn(settings), status: settings.status, keep_ordinary: settings.keep_ordinary, whole: splits() && settings.whole });

  const targets = h("div.targets"), fileName = h("h2"), size = h("span.muted"), install = h("pre"), head = h("div");
  const download = downloadButton(t.export.download, () => [`export/${chosen().target}?${query(options())}`, chosen().file_name],
    { kind: "primary", disabled: true });
  const whole = checkbox(t.export.whole, settings.whole, (whole) => set({ whole }));
  const leftOutCount = h("summary"), leftOutNames = h("ul");
  const more = button(null, () => ((mostLeftOut += LEFT_OUT_AT_A_TIME), view.load(true)), { kind: "quiet" });
  const leftOut = h("details", { hidden: true }, leftOutCount, leftOutNames, more);

  function drawOffer() {
    fill(targets, offers.map((offer) => button(
      [h("b", null, offer.target), h("small", null, t.export.consumers[offer.target] ?? offer.consumer)],
      () => set({ target: offer.target }), { "aria-pressed": String(offer === chosen()) })));
    fill(fileName, chosen().file_name);
    fill(install, chosen().install);
    whole.hidden = !splits();
  }

  async function fetch(isRefresh) {
    offers ??= await get("export");
    if (settings.target && settings.target !== chosen().target) {
      complain(t.ignored(`target=${settings.target}`));
      view.keep({ target: "" });
    }
    if (!isRefresh) drawOffer();
    return get(`export/${chosen().target}/preview`, { ...options(), left_out_limit: mostLeftOut });
  }

  function draw({ lines, head: first, left_out, left_out_count }) {
    download.disabled = !lines;
    fill(size, t.export.size(number(lines)));
    fill(head, lines ? h("pre", { lang: "ja" }, first.join("\n")) : h("p.muted", null, t.export.nothing));
    leftOut.hidden = !left_out_count;
    fill(leftOutCount, t.export.leftOut(number(left_out_count)));
    fill(leftOutNames, left_out.map((it) => h("li", null, h("b", { lang: "ja" }, it.name), whyLeftOut(it))));
    fill(more, t.moreOf(number(left_out_count - left_out.length))).hidden = left_out.length >= left_out_count;
  }

  // Browsers offer the clipboard only on loopback and over HTTPS.
  const copy = navigator.clipboard && button(t.export.copy, async () => {
    await navigator.clipboard.writeText(install.textContent);
    toast(t.export.copied);
  }, { kind: "quiet" });
  const { search, watched, ...filters } = filterControls(view, set);
  const statuses = [["", t.export.notRejected], ["accepted", t.export.acceptedOnly], ["found", t.export.foundOnly]];
  const element = h("section.export", null,
    h("header.intro", null, h("h1", null, t.nav.export), h("p", null, t.export.lead)),
    h("div.export-columns", null, targets,
      h("div.card.padded.sheet", null,
        h("header", null, fileName, size, h("span.spacer"), download),
        h("div.fields", null,
          select(t.export.which, statuses, settings.status, (status) => set({ status })),
          Object.values(filters), settings.search && search),
        watched,
        checkbox(t.export.keepOrdinary, settings.keep_ordinary, (keep_ordinary) => set({ keep_ordinary })),
        whole,
        h("h3", null, t.export.install, copy), install,
        h("h3", null, t.export.preview), h("div.preview.loaded", null, head, leftOut))));
  return { element, fetch, draw };
}
