import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { FilePatterns, Language, MutationRules, SandboxRules, Syntax } from "../language.ts";
import {
  childText,
  cStyleConditions,
  isTopLevel,
  MUTANT_TEXT,
  partsOf,
  startsWith,
  textOf,
  valuesOfReturn,
} from "../tree.ts";
import { inlineTests, isTestItem } from "./inline-tests.ts";

const files: FilePatterns = {
  tests: [/_test\.rs$|(^|\/)tests?\.rs$/],
  support: [
    /(^|\/)(Cargo\.(toml|lock)|rust-toolchain(\.toml)?|(rustfmt|clippy|deny)\.toml)$/,
    /(^|\/)\.cargo\//,
  ],
  unrelatedToRunner: [/(^|\/)\.?(rustfmt|clippy)[^/]*$/],
  manifest: {
    name: "Cargo.toml",
    runnerKeys: [
      "lib",
      "test",
      "package.autotests",
      "workspace.default-members",
      "workspace.exclude",
    ],
  },
};

/** The nearest folder with a lockfile, from `folder` up to `top`. */
function workspaceOf(folder: string, top: string): string | undefined {
  if (existsSync(join(folder, "Cargo.lock"))) return folder;
  return folder.length > top.length ? workspaceOf(dirname(folder), top) : undefined;
}

const sandbox: SandboxRules = {
  caches: /^incremental$/,
  installedKind: (folder) => (existsSync(join(folder, ".rustc_info.json")) ? "build" : undefined),
  // In a target folder shared with the user, Cargo would take a mutant's build for a current one.
  environment: (_, { root, to }) => ({
    CARGO_TARGET_DIR: join(workspaceOf(root, to) ?? root, "target"),
  }),
};

const syntax: Syntax = {
  loadParser: async () => (await import("@lezer/rust")).parser,
  functions: /^(?:FunctionItem|ClosureExpression)$/,
  calls: /^(?:CallExpression|MacroInvocation)$/,
  conditionals: /^IfExpression$/,
  verbatim: /^(?:(?:Raw)?String|Char)$/,
  conditionsOf: cStyleConditions,
  declaredName: (file, node) =>
    /^(?:Function|Impl)Item$/.test(node.name) || (node.name === "ConstItem" && isTopLevel(node))
      ? childText(file, node, "BoundIdentifier", "TypeIdentifier")
      : "",
  isInert: isTestItem,
};

const IMPORTS_AND_ATTRIBUTES = /^(?:(?:Use|ExternCrate)Declaration|(?:Inner)?Attribute)$/;
const SKIPPED_MACRO = /^(?:(?:debug_)?assert\w*|trace|debug|info|warn|error|cfg|include_\w+|env)!/;

const mutation: MutationRules = {
  isSkipped: (file, node) =>
    IMPORTS_AND_ATTRIBUTES.test(node.name) ||
    /^(?:\w+Type|MacroDefinition|WhereClause)$/.test(node.name) ||
    (node.name === "MacroInvocation" && startsWith(file, node, SKIPPED_MACRO)),
  raisesError: (file, node) =>
    node.name === "MacroInvocation" && startsWith(file, node, /^(?:panic|unreachable)!/),
  not: "!",
  returnedValues(file, node) {
    if (node.name !== "FunctionItem") return valuesOfReturn(node);
    // A function returns its last expression, unless a semicolon follows it.
    const body = node.getChild("->") && node.getChild("Block");
    const last = body && partsOf(body).at(-1);
    if (!last || last.name === "{" || textOf(file, last).endsWith(";")) return [];
    return [last.name === "ExpressionStatement" ? (last.firstChild ?? last) : last];
  },
  resultTypes: (file, fn) => [textOf(file, fn.getChild("->")?.nextSibling)],
  otherValue(code, type) {
    if (code === "None") return undefined;
    if (type === "bool") return `!(${code})`;
    if (/^f(?:32|64)$/.test(type)) return `(${code}) + 1.0`;
    if (/^[iu](?:\d+|size)$/.test(type)) return `(${code}) + 1`;
    if (/^(?:String|&(?:'\w+ )?str|PathBuf|Cow<(?:'\w+, ?)?str>)$/.test(type)) {
      return `"${MUTANT_TEXT}".into()`;
    }
    return /^(?:Vec|Option|\w*Map|\w*Set|Self$|\(.)/.test(type) ? "Default::default()" : undefined;
  },
  statements: /^ExpressionStatement$/,
  blocks: /^Block$/,
  // Without a semicolon, the statement is the value of its block.
  disable: (statement) => (statement.endsWith(";") ? `if false { ${statement} }` : undefined),
  binaryExpressions: /^BinaryExpression$/,
  unaryExpressions: /^UnaryExpression$/,
  updateOperators: /^UpdateOp$/,
  literals: {
    simple: /^(?:Integer|Float|Boolean|String)$/,
    otherStrings: /^RawString$/,
    characters: /^Char$/,
  },
};

export const rust: Language = {
  extensions: /\.rs$/,
  files,
  testCommand({ has, read }) {
    if (!has("Cargo.toml")) return undefined;
    return /^\[workspace]/m.test(read("Cargo.toml")) ? "cargo test --workspace" : "cargo test";
  },
  // GitHub's runners have rustup, which follows a rust-toolchain file by itself.
  setupSteps: ({ folder, has, nearest }) =>
    has("Cargo.toml")
      ? [{ commands: [nearest("Cargo.lock") ? "cargo fetch --locked" : "cargo fetch"], folder }]
      : [],
  // A doc example is named after its file and its item.
  testTitle: /^\S+\.rs - .*?(\w+)(?:<[^:]*>)?$/,
  testDeclaration: /\bfn /,
  inlineTests,
  sandbox,
  syntax,
  mutation,
};
