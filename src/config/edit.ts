import { isCollection, isScalar, parseDocument } from "yaml";
import { UsageError } from "../errors.ts";
import { CONFIG } from "../fs/layout.ts";
import type { Config } from "../model/config.ts";
import { KEYS, type SettingError, unknownKey, wrongValue } from "./keys.ts";
import { readYaml, validate } from "./parse.ts";

export const TEMPLATE = `# The team's rules for sp.
# The gate reads this file from the base branch, so a pull request cannot relax its own check.
# \`sp config\` prints every setting, and \`sp config <key> <value>\` changes one.
version: 1

# The full suite. \`sp finish\` and the gate run it.
testCommand: null

# Runs only some test files, such as "npx vitest run {files}". It makes proof faster.
testFilesCommand: null

# A task that changes source needs a test that failed first.
tdd: true

# How many reviews a task gets. If the last still asks for changes, \`sp rule\` decides.
maxReviewRounds: 3

# With "on", an agent's hooks refuse code edits outside a task.
enforce: off

# The minimum risk of a task that changes a file, such as {"src/auth/**": high}.
riskPaths: {}
`;

/** `riskPaths.<glob>` names one entry; the glob may contain dots of its own. */
function pathOf(name: string): string[] {
  return name.startsWith("riskPaths.")
    ? ["riskPaths", name.slice("riskPaths.".length)]
    : name.split(".");
}

export function getSetting(config: Config, name: string): unknown {
  const value = pathOf(name).reduce<unknown>(
    (at, step) =>
      at && typeof at === "object" ? new Map(Object.entries(at)).get(step) : undefined,
    config,
  );
  if (value === undefined && !KEYS.has(name) && !name.startsWith("riskPaths."))
    throw invalid(unknownKey(name));
  return value ?? null;
}

/** The config's text with one setting changed, and its comments kept. */
export function setSetting(text: string, name: string, typed: string): string {
  const path = pathOf(name);
  if (name === "version")
    throw invalid({
      problem: "`version` cannot be set",
      fix: "it names the file's format, so leave it as it is",
    });
  if (!KEYS.has(name) && path[0] !== "riskPaths") throw invalid(unknownKey(name));
  const document = readYaml(text, CONFIG);
  for (const section of path.slice(1).map((_, index) => path.slice(0, index + 1))) {
    if (!isCollection(document.getIn(section, true)))
      document.setIn(section, document.createNode({}));
  }
  const put = (value: unknown) => {
    const existing = document.getIn(path, true);
    if (isScalar(existing) && typeof value !== "object") {
      existing.value = value;
      existing.source = undefined;
    } else document.setIn(path, document.createNode(value, { flow: Array.isArray(value) }));
  };
  put(readValue(name, typed));
  const { config, problems } = validate(document);
  const own = problems.find((problem) =>
    path.every((step, index) => (problem.path[index] ?? step) === step),
  );
  if (own) throw invalid(own);
  if (config) put(getSetting(config, name));
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

function invalid({ problem, fix }: SettingError): UsageError {
  return new UsageError("setting-invalid", problem, fix);
}

function readValue(name: string, typed: string): unknown {
  const kind = KEYS.get(name)?.kind;
  if (kind === "list" && !typed.startsWith("[")) return typed.split(/\s*,\s*(?![^{]*})/);
  if (kind !== "list" && kind !== "map") return typed;
  const document = parseDocument(typed);
  try {
    if (document.errors.length === 0) return document.toJS();
  } catch {
    // An unquoted glob that starts with * reads as an alias to nothing.
  }
  const { problem, fix } = wrongValue(name, typed);
  throw invalid({ problem, fix: `${fix}, with each glob in quotes` });
}
