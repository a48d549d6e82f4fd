// The HTTP API's reference, drawn from its OpenAPI schema.

import { downloadButton, get } from "../api.js";
import { fill, h } from "../dom.js";
import { t } from "../strings.js";

const SCHEMA = "../openapi.json";

const prose = (text = "") => text.split("`").map((part, at) => (at % 2 ? h("code", null, part) : part));

function reference({ paths, components: { schemas } }) {
  const nameOf = (schema) => schema.$ref?.split("/").at(-1);
  const resolved = (schema) => schemas[nameOf(schema)] ?? schema;

  function typeOf(schema) {
    const { enum: values, anyOf, items, type, format, properties } = resolved(schema);
    if (properties) return nameOf(schema);
    if (values || anyOf) return (values?.map((value) => JSON.stringify(value)) ?? anyOf.map(typeOf)).join(" | ");
    return items ? `[${typeOf(items)}]` : (format ?? type ?? "any");
  }

  /** The record that a type holds, if any. */
  function recordIn(schema) {
    const { properties, anyOf = [], items } = resolved(schema);
    return properties ? resolved(schema) : [...anyOf, items].filter(Boolean).map(recordIn).find(Boolean);
  }

  function row({ name, schema, required, description }) {
    const fallback = JSON.stringify(schema.default), record = recordIn(schema);
    const line = [
      name && h("b", null, name), h("code", null, typeOf(schema)), required && h("small", null, t.api.required),
      ![undefined, "null", "[]", '""'].includes(fallback) && h("small", null, `= ${fallback}`),
      h("span.muted", null, prose(description ?? schema.description)),
    ];
    if (!record) return h("li", null, h("p", null, line));
    const fields = Object.entries(record.properties).map(([name, schema]) => ({ name, schema, required: record.required?.includes(name) }));
    return h("li", null, h("details", { open: !name },
      h("summary", null, line), h("p.muted", null, prose(record.description)), h("ul", null, fields.map(row))));
  }

  const part = (title, rows) => rows.length > 0 && [h("h3", null, title), h("ul", null, rows.map(row))];
  const json = (message) => [message?.content?.["application/json"]].filter((it) => it?.schema);
  const route = ({ path, method, description, parameters = [], requestBody, responses }) => h("details.route", null,
    h("summary", null, h("code", null, h("b", null, method.toUpperCase()), ` ${path}`), h("span.muted", null, prose(description))),
    part(t.api.parameters, parameters),
    part(t.api.body, json(requestBody)),
    part(t.api.answer, json(Object.values(responses)[0])));

  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })));
  const refusals = Object.entries(routes[0].responses).slice(1);
  const card = (title, ...content) => h("section.card.padded", { lang: "en" }, h("h2", null, title), content);
  return [
    [...Map.groupBy(routes, ({ tags }) => tags[0])].map(([tag, some]) => card(tag, some.map(route))),
    card(t.api.refusals,
      h("ul", null, refusals.map(([status, { description }]) => h("li", null, h("p", null, h("b", null, status), description)))),
      part(t.api.answer, json(refusals[0][1]))),
  ];
}

export function apiPage() {
  const content = h("div.stack.reference.loaded");
  document.title = `${t.api.title} · hatsumimi`;
  const element = h("section", null,
    h("header.intro", null, h("h1", null, t.api.title), h("p", null, t.api.lead)),
    h("div.toolbar", null, downloadButton("openapi.json", () => [SCHEMA, "openapi.json"])),
    content);
  return { element, fetch: () => get(SCHEMA), draw: (schema) => fill(content, reference(schema)), follow: () => true };
}
