import { closest } from "fastest-levenshtein";
import type * as z from "zod/mini";
import { Config } from "../model/config.ts";

/** A setting, as the schema describes it. */
export interface Setting {
  kind: "text" | "number" | "boolean" | "list" | "map";
  /** The allowed values, for the setting itself or for each of its items. */
  choices: string[] | null;
}

function describe(schema: z.core.$ZodType, name: string): [string, Setting][] {
  const def = (schema as z.core.$ZodTypes)._zod.def;
  const choicesOf = (inner: z.core.$ZodType) => describe(inner, name)[0]?.[1].choices ?? null;
  switch (def.type) {
    case "default":
    case "prefault":
    case "nullable":
    case "optional":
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
export const KEYS: ReadonlyMap<string, Setting> = new Map(describe(Config, ""));

/** What is wrong with a setting, and how to put it right. */
export interface SettingError {
  problem: string;
  fix: string;
}

export function unknownKey(name: string): SettingError {
  const names = [...KEYS.keys()];
  const inSection = names.find((known) => known.toLowerCase().endsWith(`.${name.toLowerCase()}`));
  const sections = names.map((known) => known.replace(/\.[^.]*$/, ""));
  const nearest = inSection ?? closest(name, [...names, ...sections]);
  return { problem: `there is no setting \`${name}\``, fix: `did you mean \`${nearest}\`?` };
}

const EXPECTED = {
  text: "some text (in quotes, if YAML would read it as something else)",
  number: "a whole number, 1 or more",
  boolean: "true or false",
  list: "a list, such as [a, b]",
  map: 'a map, such as {"src/auth/**": high}',
};

export function wrongValue(name: string, value: unknown): SettingError {
  if (name === "testFilesCommand" && typeof value === "string") {
    return {
      problem: "`testFilesCommand` does not contain {files}",
      fix: 'put {files} where the paths of the test files go, as in "npx vitest run {files}"',
    };
  }
  return {
    problem: `\`${name}\` cannot be ${JSON.stringify(value)}`,
    fix: describeExpected(KEYS.get(name), value),
  };
}

function describeExpected(setting: Setting | undefined, value: unknown): string {
  if (!setting) return "it is a section, with its settings indented under it";
  const { kind, choices } = setting;
  if (String(value).startsWith("!")) {
    return "a glob cannot be negated, so name what it should match";
  }
  if (choices && typeof value === "string" && !choices.includes(value)) {
    return `it takes ${choices.join(", ")}. Did you mean \`${closest(value, choices)}\`?`;
  }
  return `it takes ${kind === "text" && choices ? choices.join(", ") : EXPECTED[kind]}`;
}
