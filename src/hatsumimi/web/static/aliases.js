// How an alias is shown and decided, among the suggestions and on a name's page.

import { button, h } from "./dom.js";
import { save } from "./edits.js";
import { evidenceList, savingBadge } from "./entry.js";
import { t } from "./strings.js";

export function decideAlias({ name, entry, entry_name, status: old, saving }, status) {
  const body = { name, status, seen: { name: entry_name }, seen_status: saving ?? old };
  return save("POST", `entries/${entry}/aliases`, body, () => t.aliases.did[status](name, entry_name)).catch((error) => {
    throw Object.assign(error, { message: t.notSaved(name, error.message) });
  });
}

/** `title` leads the row. `decide(status)` is called by its buttons, which show `keys` if the page has them. */
export function aliasRow(alias, title, decide, keys = {}) {
  const choice = (status, kind) => alias.status !== status &&
    button(t.aliases.choices[status], () => decide(status), { kind, glyph: kind, key: keys[status] });
  return h("li.alias", null,
    h("header", null,
      h("b", { lang: "ja" }, title),
      savingBadge(alias) || h(`span.badge.${alias.status}`, null, t.aliases.status[alias.status]),
      h("span.spacer"),
      choice("accepted", "accept"),
      choice("rejected", "reject")),
    h("p.muted", null, `${t.aliases.reasons[alias.reason] ?? alias.reason} · ${alias.score.toFixed(2)}`),
    alias.evidence.length > 0 &&
      evidenceList({ name: alias.name, variants: [alias.entry_name], evidence: alias.evidence }, 50, 70));
}
