import {
  type Document,
  isCollection,
  isMap,
  isScalar,
  LineCounter,
  parseDocument,
  visit,
} from "yaml";
import { messageOf, Refusal } from "../errors.ts";
import { CONFIG } from "../fs/layout.ts";
import { Config } from "../model/config.ts";
import { KEYS, type SettingError, unknownKey, wrongValue } from "./keys.ts";

const MAX_LENGTH = 1_000_000;
const FIX_THE_FILE = "fix the file, and run the command again";
const SWITCHES = new Map([
  ...["on", "true", "yes"].map((word) => [word, true] as const),
  ...["off", "false", "no"].map((word) => [word, false] as const),
]);
const SYNONYMS = new Map([
  ["riskPaths medium", "normal"],
  ["roborev.blocking important", "high"],
]);

/** Reads the text of a config file. `where` names it in errors. */
export function parseConfig(text: string, where = CONFIG): Config {
  const lines = new LineCounter();
  const document = readYaml(text, where, lines);
  const { config, problems } = validate(document);
  if (config) return config;
  const located = problems.map(({ path, problem, fix }) => {
    const line = lines.linePos(offsetOf(document, path)).line;
    return `${where}:${line}: ${problem}; ${fix}`;
  });
  throw new Refusal("config-invalid", `${where} has errors:`, FIX_THE_FILE, located);
}

export function readYaml(text: string, where: string, lineCounter = new LineCounter()): Document {
  if (text.length > MAX_LENGTH)
    throw new Refusal(
      "config-too-large",
      `${where} is over 1 MB, the limit for a config`,
      "shorten it",
    );
  if (text.includes("\0"))
    throw new Refusal(
      "config-invalid",
      `${where} contains NUL bytes, so it may be UTF-16`,
      "save it as UTF-8",
    );
  const document = parseDocument(text.replaceAll("\u00a0", " ").replace(/\r\n?/g, "\n"), {
    lineCounter,
    prettyErrors: false,
  });
  const fail = (offset: number, cause: string, fix = FIX_THE_FILE) => {
    const { line } = lineCounter.linePos(offset);
    throw new Refusal("config-invalid", `${where}:${line}: this is not valid YAML: ${cause}`, fix);
  };
  visit(document, {
    Scalar(_, scalar) {
      // A branch called 7.0 is not the number 7.
      if (typeof scalar.value === "number" && String(scalar.value) !== scalar.source)
        scalar.value = scalar.source;
      if (scalar.tag?.startsWith("!"))
        fail(scalar.range?.[0] ?? 0, "unknown tag", "put text that starts with ! in quotes");
    },
    Alias(_, alias) {
      if (!alias.resolve(document))
        fail(alias.range?.[0] ?? 0, "unknown alias", "put a glob that starts with * in quotes");
    },
  });
  for (const error of document.errors) fail(error.pos[0], error.message);
  if (document.contents && !isMap(document.contents))
    fail(0, "it is not a map", "write `key: value` lines");
  return document;
}

interface ConfigProblem extends SettingError {
  path: PropertyKey[];
}

export function validate(document: Document): { config?: Config; problems: ConfigProblem[] } {
  let typed: unknown;
  try {
    typed = normalize(document.toJS() ?? {}, "");
  } catch (error) {
    return { problems: [{ path: [], problem: messageOf(error), fix: "simplify the YAML" }] };
  }
  const parsed = Config.safeParse(typed, { reportInput: true });
  if (parsed.success) return { config: parsed.data, problems: [] };
  const problems = parsed.error.issues.flatMap((issue): ConfigProblem[] => {
    if (issue.code === "unrecognized_keys") {
      return issue.keys.map((key) => ({
        path: [...issue.path, key],
        ...(KEYS.has(key) && key.includes(".")
          ? dottedKey(key)
          : unknownKey([...issue.path, key].join("."))),
      }));
    }
    return [{ path: issue.path, ...explain(issue.path, issue.input) }];
  });
  return { problems };
}

function dottedKey(key: string): SettingError {
  const [name, ...sections] = key.split(".").reverse();
  const above = sections.map((section) => `, indented under \`${section}:\``).join("");
  return {
    problem: `\`${key}\` is a nested setting`,
    fix: `write it as \`${name}:\`${above}`,
  };
}

function explain(path: PropertyKey[], input: unknown): SettingError {
  if (path[0] === "version")
    return {
      problem: `this is config format ${JSON.stringify(input)}, and this sp reads 1`,
      fix: "update sp",
    };
  const names = path.map((_, index) => path.slice(0, index + 1).join("."));
  return wrongValue(names.find((name) => KEYS.has(name)) ?? path.join("."), input);
}

/** Converts what people type, such as `tdd: off`, `High` or a single glob, to the schema's form. */
function normalize(value: unknown, name: string): unknown {
  const key = KEYS.get(name);
  const word = (item: unknown) => {
    if (!key?.choices || typeof item !== "string") return item;
    return SYNONYMS.get(`${name} ${item.toLowerCase()}`) ?? item.toLowerCase();
  };
  const entries =
    value && typeof value === "object" && !Array.isArray(value) ? Object.entries(value) : null;
  const on = SWITCHES.get(String(value).toLowerCase());
  if (!key) {
    const set = entries?.filter(([, inner]) => inner !== null);
    return set
      ? Object.fromEntries(
          set.map(([k, inner]) => [k, normalize(inner, name ? `${name}.${k}` : k)]),
        )
      : value;
  }
  if (key.kind === "map")
    return entries ? Object.fromEntries(entries.map(([k, item]) => [k, word(item)])) : value;
  if (key.kind === "list") return [value].flat().map(word);
  if (key.kind === "boolean") return on ?? value;
  if (key.kind === "number")
    return typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value;
  if (name === "enforce" && on !== undefined) return on ? "on" : "off";
  return word(typeof value === "object" ? value : String(value));
}

function offsetOf(document: Document, path: PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    const key = isMap(node)
      ? node.items.find((pair) => isScalar(pair.key) && pair.key.value === step)?.key
      : null;
    if (isScalar(key)) offset = key.range?.[0] ?? offset;
    node = isCollection(node) ? node.get(step, true) : null;
  }
  return offset;
}
