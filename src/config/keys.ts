import { closest } from "fastest-levenshtein";
import type * as z from "zod/mini";
import { Config } from "../model/config.ts";

/** A setting, as the schema describes it. */
export interface Key {
  kind: "text" | "number" | "boolean" | "list" | "map";
  /** The words that it, or each of its items, may be. */
  choices: string[] | null;
}

function describe(schema: z.core.$ZodType, name: string): [string, Key][] {
  const def = (schema as z.core.$ZodTypes)._zod.def;
  const choicesOf = (inner: z.core.$ZodType) => describe(inner, name)[0]?.[1].choices ?? null;
  switch (def.type) {
    case "default":
    case "prefault":
    case "nullable":
      return describe(def.innerType, name);
    case "object":
      return Object.entries(def.shape).flatMap(([key, inner]) =>
        describe(inner, name ? `${name}.${key}` : key),
      );
    case "array":
      return [[name, { kind: "list", choices: choicesOf(def.element) }]];
    case "record":
      return [[name, { kind: "map", choices: choicesOf(def.valueType) }]];
    case "enum":
      return [[name, { kind: "text", choices: Object.keys(def.entries) }]];
    case "boolean":
      return [[name, { kind: "boolean", choices: ["true", "false"] }]];
    case "number":
      return [[name, { kind: "number", choices: null }]];
    case "string":
      return [[name, { kind: "text", choices: null }]];
    default:
      return [];
  }
}

/** Every settable key, by its dotted name. */
export const KEYS: ReadonlyMap<string, Key> = new Map(describe(Config, ""));

export function unknownKey(name: string): string {
  const names = [...KEYS.keys()];
  const inSection = names.find((known) => known.toLowerCase().endsWith(`.${name.toLowerCase()}`));
  const sections = names.map((known) => known.split(".")[0] ?? known);
  return `there is no setting \`${name}\`; did you mean \`${inSection ?? closest(name, [...names, ...sections])}\`?`;
}

export function wrongValue(name: string, value: unknown): string {
  const key = KEYS.get(name);
  const wanted = {
    text: "some text (in quotes, if YAML would read it as something else)",
    number: "a whole number, 1 or more",
    boolean: "true or false",
    list: "a list, such as [a, b]",
    map: 'a map, such as {"src/auth/**": high}',
  };
  const start = `\`${name}\` cannot be ${JSON.stringify(value)}`;
  if (key && !key.choices?.includes(String(value)) && String(value).startsWith("!"))
    return `${start}; a glob cannot be negated, so name what it should match`;
  if (!key) return `${start}; it is a section, with its settings indented under it`;
  if (!key.choices || typeof value !== "string" || key.choices.includes(value)) {
    return `${start}; it takes ${key.kind === "text" && key.choices ? key.choices.join(", ") : wanted[key.kind]}`;
  }
  return `${start}; it takes ${key.choices.join(", ")}. Did you mean \`${closest(value, key.choices)}\`?`;
}
