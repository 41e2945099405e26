import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { SyntaxNode } from "@lezer/common";
import type {
  EffectRules,
  FilePatterns,
  Language,
  MutationRules,
  ParsedFile,
  SandboxRules,
  Syntax,
} from "../language.ts";
import {
  ancestorsOf,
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
  dependencies: [/(^|\/)(Cargo\.toml|rust-toolchain(\.toml)?)$/],
  support: [
    /(^|\/)((rustfmt|clippy|deny|Cross)\.toml$|\.cargo\/)/,
    /^((?!src\/).)*(?<![^/])build\.rs$/,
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

const HINT =
  /^#!?\[(?:allow|warn|deny|forbid|expect|doc|must_use|inline|cold|deprecated|rustfmt)\b/;

/** An attribute for the linter, the docs or the optimizer. */
const isHint = (file: ParsedFile, node: SyntaxNode) =>
  /^(?:Inner)?Attribute$/.test(node.name) && startsWith(file, node, HINT);

const syntax: Syntax = {
  loadParser: async () => (await import("@lezer/rust")).parser,
  isFunction: ({ name }) => /^(?:FunctionItem|ClosureExpression)$/.test(name),
  calls: /^(?:CallExpression|MacroInvocation)$/,
  conditionals: /^IfExpression$/,
  verbatim: /^(?:(?:Raw)?String|Char)$/,
  conditionsOf: cStyleConditions,
  declaredName: (file, node) =>
    /^(?:Function|Impl)Item$/.test(node.name) || (node.name === "ConstItem" && isTopLevel(node))
      ? childText(file, node, "BoundIdentifier", "TypeIdentifier")
      : "",
  isInert: (file, node) => isHint(file, node) || isTestItem(file, node),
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
  failMatch(condition) {
    // A value that is not a call's result might be moved into the tuple.
    const [, pattern, call] = /^let ([^=]+?) = ([^&|]+\))$/s.exec(condition) ?? [];
    return call && `let (true, ${pattern}) = (false, ${call})`;
  },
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
    // With `deny(warnings)`, a variable that is no longer used would not compile.
    const instead = (value: string) => `if true { ${value} } else { ${code} }`;
    if (/^(?:String|&(?:'\w+ )?str|PathBuf|Cow<(?:'\w+, ?)?str>)$/.test(type)) {
      return instead(`"${MUTANT_TEXT}".into()`);
    }
    if (/^(?:\w+::)*Ordering$/.test(type))
      return `match (${code}).reverse() { ${type}::Equal => ${type}::Less, other => other }`;
    const [isResult, inner = "()"] =
      /^(?:\w+::)*Result(?:<(\(\)|[\w&' ]+(?:<[\w&' ]+>)?)[,>]|$)/.exec(type) ?? [];
    if (isResult && inner === "()") return code === "Ok(())" ? undefined : instead("Ok(())");
    const other =
      isResult && inner !== "Self" ? mutation.otherValue("value", inner, "") : undefined;
    if (isResult)
      return other && !code.startsWith("Err(")
        ? `{ let result: ${type} = ${code}; result.map(|value| ${other}) }`
        : undefined;
    return /^(?:Vec|Option|\w*Map|\w*Set|Self$|\(.)/.test(type)
      ? instead("Default::default()")
      : undefined;
  },
  earlyReturn([type = ""]) {
    const isPlain = /^(?:bool$|[fiu](?:\d+|size)$|String$|Vec<|Option<|$)/.test(type);
    const isUnitResult = /Result(?:<\(\)|$)/.test(type);
    const value = isUnitResult ? "Ok(())" : "Default::default()";
    return isPlain || isUnitResult ? `if true { return ${value}; } ` : undefined;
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

/** Expands `a::{b, c::{d as e}}` into what it binds. */
function usedNames(tree: string): [local: string, dotted: string][] {
  const innermost = /([\w:]*)\{([^{}]*)\}/;
  let flat = tree;
  while (innermost.test(flat)) {
    flat = flat.replace(innermost, (_, prefix: string, list: string) =>
      (list.match(/[^,\s][^,]*/g) ?? []).map((item) => prefix + item).join(),
    );
  }
  return flat.split(",").map((item) => {
    const [path = "", alias] = item.trim().split(/\s+as\s+/);
    const names = path.replace(/::self$/, "").split("::");
    const last = names.at(-1) ?? "";
    return [alias ?? last, (last === "*" ? names.slice(0, -1) : names).join(".")];
  });
}

const effects: EffectRules = {
  dangerousCalls: [
    /\bfs\.(?:write|rename|copy|hard_link|symlink|set_permissions)$|\b[Ff]ile\b.*\.set_len$/,
    /\bFile\.(?:create\w*|options\b.*)$|\bOpenOptions\b.*\.\w+$/,
    /\bCommand\.new$|\bCommand(?:\.new)?\(\)\.(?:.*\.)?(?:args?|env\w*|current_dir)$/,
    /\bCommand(?:\.new)?\(\)\.(?:.*\.)?(?:spawn|output|status|exec)$|^(?:duct\.)?cmd$/,
    /\b(?:Tcp|Unix)Stream\.connect\w*$|\bTcpStream\b.*\.write\w*$|^sqlx\.query\w*$/,
    /^(?:reqwest|ureq)\.(?:.*\.)?(?:get|head|post|put|patch|delete|request)$/,
    /^diesel\.(?:delete|update)$/,
  ],
  // A thread or task is spawned with a closure, and a process without one.
  hasDangerousArguments: (name, args) => name.endsWith(".spawn") && args === "()",
  importedNames: (file, node) =>
    node.name === "UseDeclaration"
      ? usedNames(textOf(file, node).replace(/\/\/.*|^.*?\buse\s+|;$/g, ""))
      : [],
  identifiers: /^(?:(?:Bound|Field|Scope)?Identifier|self)$/,
  chains:
    /^(?:(?:Field|Index|Try|Await|Parenthesized)Expression|ScopedIdentifier|GenericFunction)$/,
  calls: /^(?:CallExpression|MacroInvocation)$/,
  argumentLists: /^ArgList$|Tokens$/,
  parameters: /^Parameter$/,
  destructuring: /Pattern$|^UnaryExpression$/,
  fieldInitializers: /FieldInitializer$/,
  mutableReference: /^&mut /,
  declares: (_, { name }) => name === "BoundIdentifier",
  declaredType: ({ nextSibling }) => (nextSibling?.name === ":" ? nextSibling.nextSibling : null),
  interpolatedNames: (file, node) =>
    node.name === "String" ? (textOf(file, node).match(/(?<=\{)[A-Za-z_]\w*/g) ?? []) : [],
  callInMacro(file, identifier) {
    const args = identifier.nextSibling;
    if (args?.name !== "ParenthesizedTokens") return undefined;
    const macro = ancestorsOf(identifier).find(({ name }) => name === "MacroInvocation");
    const before = file.text.slice(Math.max(0, identifier.to - 100), identifier.to);
    const name = (/[\w:.]+$/.exec(before)?.[0] ?? "").split(/::|\./);
    return macro && { macro, name, args: textOf(file, args) };
  },
  loops: /^(?:For|While|Loop)Expression$/,
  switches: /^MatchExpression$/,
  cases: /^Match(?:Block|Arm)$/,
  bodies: /^Block$/,
  shortCircuits: /^BinaryExpression$/,
  exits: /^(?:Return|Break|Continue)Expression$/,
  checks: /^TryExpression$/,
  exitCalls: /^(?:(?:\w+::)*(?:exit\(|(?:panic|unreachable|bail|ensure|assert\w*)!))/,
};

export const rust: Language = {
  extensions: /\.rs$/,
  files,
  // A doc example is named after its file and its item.
  testTitle: /^\S+\.rs - .*?(\w+)(?:<[^:]*>)?$/,
  testDeclaration: /\bfn /,
  tests: {
    declaration: /^[ \t]*(?:pub )?(?:async )?fn (?<title>\w+)/gm,
    attribute: /#\[(?:\w+::)*(?:rs)?test\b/,
    skips: /#\[(?:ignore\b|cfg\(any\(\)\))|\{\s*return\b/,
  },
  inlineTests,
  sandbox,
  syntax,
  mutation,
  effects,
  loadInstrumentation: async () => (await import("./instrumentation.ts")).instrumentation,
};
