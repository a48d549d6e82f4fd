// How an alias is shown and decided, among the suggestions and on a name's page.

import { inTurn } from "./api.js";
import { button, h } from "./dom.js";
import { evidenceList } from "./entry.js";
import { t } from "./strings.js";

/** Gives the entry as it then is. */
export const decideAlias = (alias, status) => inTurn("POST", `entries/${alias.entry}/aliases`, { name: alias.name, status });

export const didAlias = (alias, status) => t.aliases.did[status](alias.name, alias.entry_name);

/** `title` leads the row. `decide(status)` is called by its buttons, which show `keys` if the page has them. */
export function aliasRow(alias, title, decide, keys = {}) {
  const choice = (status, kind) => alias.status !== status &&
    button(t.aliases.choices[status], (event) => event.detail < 2 && decide(status), { kind, glyph: kind, key: keys[status] });
  return h("li.alias", null,
    h("header", null,
      h("b", { lang: "ja" }, title),
      h(`span.badge.${alias.status}`, null, t.aliases.status[alias.status]),
      h("span.spacer"),
      choice("accepted", "accept"),
      choice("rejected", "reject")),
    h("p.muted", null, `${t.aliases.reasons[alias.reason] ?? alias.reason} · ${alias.score.toFixed(2)}`),
    alias.evidence.length > 0 &&
      evidenceList({ name: alias.name, variants: [alias.entry_name], evidence: alias.evidence }, 50, 70));
}
