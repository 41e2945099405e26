import type { SyntaxNode } from "@lezer/common";
import type {
  EffectRules,
  FilePatterns,
  Language,
  MutationRules,
  ParsedFile,
  Syntax,
} from "../language.ts";
import {
  ancestorsOf,
  childText,
  isTopLevel,
  MUTANT_TEXT,
  partsOf,
  startsWith,
  textOf,
  valuesOfReturn,
} from "../tree.ts";
import { changedValue } from "./changed-value.ts";
import { doctests } from "./doctests.ts";
import { sandbox } from "./sandbox.ts";

const REQUIREMENTS_FILE = /(^|\/)[^/]*(requirements|constraints)[^/]*\.(txt|in)$/;

const files: FilePatterns = {
  tests: [/(^|\/)(spec\/.+|test_[^/]+|tests?)\.py$|_test\.py$/],
  dependencies: [
    /(^|\/)(pyproject\.toml|setup\.cfg|Pipfile|requirements\/[^/]+\.(txt|in))$|^setup\.py$/,
    REQUIREMENTS_FILE,
  ],
  support: [
    /(^|\/)((tox|pytest|mypy)\.ini|(conftest|noxfile)\.py|(ruff|pytest|hatch)\.toml)$/,
    /(^|\/)(MANIFEST\.in|py\.typed|pylintrc|pyrightconfig\.json)$/,
  ],
  unrelatedToRunner: [REQUIREMENTS_FILE, /(^|\/)(requirements\/[^/]+|\.?(ruff|mypy)[^/]*)$/],
  ignored: [
    /(^|\/)(__pycache__|\.(pytest|mypy|ruff)_cache|\.hypothesis|[^/]+\.egg-info)\//,
    /(^|\/)\.coverage$/,
  ],
  typesOnly: [/\.pyi$/],
  manifest: {
    name: "pyproject.toml",
    runnerKeys: ["tool.pytest", "tool.tox", "tool.poe", "tool.pdm.scripts", "tool.hatch.envs"],
  },
};

const syntax: Syntax = {
  loadParser: async () => (await import("@lezer/python")).parser,
  isFunction: ({ name }) => /^(?:FunctionDefinition|LambdaExpression)$/.test(name),
  calls: /^CallExpression$/,
  hasSignificantIndents: true,
  conditionals: /^(?:IfStatement|ConditionalExpression)$/,
  verbatim: /^(?:Format)?String$/,
  conditionsOf: (_, node) =>
    partsOf(node).filter((_, index, parts) => /^(?:el)?if$/.test(parts[index - 1]?.name ?? "")),
  declaredName: (file, node) =>
    /^(?:Function|Class)Definition$/.test(node.name) ||
    (node.name === "AssignStatement" && isTopLevel(node))
      ? childText(file, node, "VariableName")
      : "",
  isInert(file, node) {
    switch (node.name) {
      case "ExpressionStatement": {
        const [docstring, more] = partsOf(node);
        const isString = /^(?:Continued)?String$/.test(docstring?.name ?? "");
        return isString && !more && !docstring?.getChild("FormatString");
      }
      case "IfStatement":
        return (
          startsWith(file, node, /^if (?:\w+\.)?TYPE_CHECKING:/) &&
          node.getChildren("Body").length === 1
        );
      case "ImportStatement":
        return startsWith(file, node, /^(?:from (?:typing|__future__) |import typing[\w ]*$)/);
      default:
        return /^(?:TypeDef|TypeDefinition|TypeParamList)$/.test(node.name);
    }
  },
  // The interpreter and the encoding can be named in the first two lines.
  isDirective: (file, comment) =>
    startsWith(file, comment, /^#!|coding[:=]/) && /^.*\n?.*$/.test(file.text.slice(0, comment.to)),
  // The arrow belongs to the return type after it.
  isOptionalToken: (token) => token === "->" || token === "\\",
  // `a < b < c` is not `(a < b) < c`.
  needsParentheses: (_, node) =>
    [node.parent, partsOf(node)[1]].every((one) => one?.getChild("CompareOp")),
  hasAlternativeQuotes: true,
  usualSpelling(file, node) {
    const text = node.name === "Number" ? textOf(file, node).toLowerCase() : undefined;
    return text && /^\d*\.\d*$/.test(text) ? `float ${Number(text)}` : text;
  },
};

/** `__all__` and the like, code for a script or another version, and overloads, which are types. */
const SKIPPED_STATEMENT = /^(?:(?:if )?__\w+__ *[=:+]|if sys\.version_info|@(?:\w+\.)?overload\b)/;

const mutation: MutationRules = {
  isSkipped(file, node) {
    if (/^(?:ImportStatement|Decorator|AssertStatement)$/.test(node.name)) return true;
    if (node.name.endsWith("Statement")) return startsWith(file, node, SKIPPED_STATEMENT);
    return (
      node.name === "CallExpression" && startsWith(file, node, /^(?:\w+\.)?(?:TypeVar|cast)\s*\(/)
    );
  },
  raisesError: (file, node) =>
    node.name === "RaiseStatement" ||
    (node.name === "CallExpression" && startsWith(file, node, /^(?:\w+\.)?warn\s*\(/)),
  not: "not ",
  returnedValues: (_, node) => valuesOfReturn(node),
  otherValue: (code) => (code === "None" ? `"${MUTANT_TEXT}"` : "None"),
  changedValue,
  assignedValues: (node) =>
    /^(?:Assign|Yield)Statement$/.test(node.name) &&
    /^(?:AssignOp|yield|from)$/.test(node.lastChild?.prevSibling?.name ?? "")
      ? partsOf(node).slice(-1)
      : [],
  earlyReturn: (_types, _path, indent) => `return\n${indent}`,
  statements: /^(?:Expression|Assign|Raise|Delete)Statement$/,
  blocks: /^Body$/,
  disable: () => "pass",
  binaryExpressions: /^BinaryExpression$/,
  unaryExpressions: /^UnaryExpression$/,
  updateOperators: /^UpdateOp$/,
  opposites: {
    ...{ and: "or", or: "and", is: "is not", "is not": "is", in: "not in", "not in": "in" },
    ...{ "//": "*", "**": "*" },
  },
  literals: { simple: /^(?:Number|String|Boolean)$/, otherStrings: /^FormatString$/ },
};

/** Python has no declarations: a variable is local to the function that binds it. */
function bindsVariable(file: ParsedFile, identifier: SyntaxNode): boolean {
  const [, ...around] = ancestorsOf(identifier);
  const depth = around.findIndex(({ name }) => !effects.destructuring.test(name));
  const [binder, target] = [around[depth], around[depth - 1] ?? identifier];
  if (!binder || target.prevSibling?.name === "as") return true;
  if (binder.name === "ParamList") return target.prevSibling?.name !== "AssignOp";
  if (/^ForStatement$|Comprehension/.test(binder.name)) {
    let before = target.prevSibling;
    while (before && !/^(?:for|in|if)$/.test(before.name)) before = before.prevSibling;
    return before?.name === "for";
  }
  if (!/^(?:AssignStatement|NamedExpression)$/.test(binder.name)) return false;
  const fn = around.find(({ name }) => name === "FunctionDefinition");
  const outer = new RegExp(`^\\s*(?:global|nonlocal) .*\\b${textOf(file, identifier)}\\b`, "m");
  const isTarget = target.from < (binder.getChildren("AssignOp").at(-1)?.from ?? binder.to);
  return isTarget && !outer.test(textOf(file, fn));
}

const effects: EffectRules = {
  dangerousCalls: [
    /^os\.(?:remove|renames?|replace|f?truncate|write|(?:sym)?link|l?ch(?:mod|own))$/,
    /^os\.(?:system|startfile|fork\w*|exec[lv]\w*|(?:posix_)?spawn\w*)$/,
    /^shutil\.(?:move|copy\w*|chown|\w+_archive)$|\.(?:write_(?:text|bytes)|extractall)$/,
    /\.(?:rename|symlink_to|to_(?:csv|sql|parquet|pickle|excel))$|\bPath\(\)\.(?:.*\.)?replace$/,
    /^subprocess\.(?:run|call|check_\w+|get\w*output)$|\.(?:communicate|spawn)$/,
    /^(?:pty|pexpect|sh)\.\w+$|^multiprocessing\.Process$|create_subprocess_\w+$/,
    /^(?:requests|httpx|aiohttp|urllib3)\.(?:\w+\(\)\.)?(?:get|post|put|patch|delete|request)$/,
    /(?:^|\.)(?:urlopen|urlretrieve|(?:create|open)_connection|HTTPS?Connection)$/,
    /^urllib\.request\.Request$|^(?:smtplib|ftplib)\.[A-Z_]+(?:\(\)\.\w+)?$/,
    /^socket\.socket\(\)\.(?:connect\w*|bind)$/,
  ],
  hasDangerousArguments(name, args) {
    // Unlike a string's `replace`, a path's takes one argument.
    if (name.endsWith(".replace")) return /^\([^,=*]+\)$/.test(args);
    if (!/(?:^|\.)(?:f?d?open|ZipFile)$/.test(name)) return false;
    const mayWrite = /["'][rbt]*[wax+][bt+]*(?:[:|]\w*)?["']|O_(?:WR|RDWR|TRUNC)/;
    const hasUnknownMode = /\bmode\b(?!=["'])|^\([^,(]+,\s*[\w.]+\s*[,)]/;
    return mayWrite.test(args) || hasUnknownMode.test(args);
  },
  importedNames(file, node) {
    if (node.name !== "ImportStatement") return [];
    const text = textOf(file, node).replace(/#.*|[()\\]/g, " ");
    const [, module, names = ""] = /^(?:from\s+(\S+)\s+)?import\b(.*)/s.exec(text) ?? [];
    return names.split(",").map((item) => {
      const [name = "", alias] = item.trim().split(/\s+as\s+/);
      if (module) return name === "*" ? ["*", module] : [alias ?? name, `${module}.${name}`];
      const [topLevel = ""] = name.split(".");
      return alias ? [alias, name] : [topLevel, topLevel];
    });
  },
  moduleLoader: /^(?:__import__|(?:importlib\.)?import_module)\(["']([\w.]+)["']\)$/,
  identifiers: /^(?:Variable|Property)Name$/,
  chains: /^(?:Member|Parenthesized|Await)Expression$/,
  calls: /^CallExpression$/,
  argumentLists: /^ArgList$/,
  parameters: /^ParamList$/,
  destructuring: /^(?:Tuple|Array)Expression$|Pattern$/,
  constructorName: "__init__",
  declares: bindsVariable,
  declaredType: ({ nextSibling }) => (nextSibling?.name === "TypeDef" ? nextSibling : null),
  loops: /^(?:For|While)Statement$|Comprehension/,
  switches: /^MatchStatement$/,
  cases: /^Match(?:Body|Clause)$/,
  bodies: /^Body$/,
  shortCircuits: /^BinaryExpression$/,
  exits: /^(?:Return|Raise|Break|Continue)Statement$/,
  checks: /^AssertStatement$/,
  exitCalls: /^(?:(?:sys\.|os\._)?exit|(?:\w+\.)?abort|parser\.error)\(/,
};

export const python: Language = {
  extensions: /\.pyi?$/,
  files,
  testDeclaration: /\bdef /,
  tests: {
    declaration: /^[ \t]*(?:(?:async )?def|(?<group>class)) (?<title>test\w*|\w*Test\w*)/gm,
    skips:
      /@[\w.]*\b(?:skip|xfail|expectedFailure)\b|:\s*\n\s*(?:[\w.]+\.skip(?:Test)?\(|return\b)/,
    expectsFailure: /\b(?:xfail|expectedFailure)\b/,
  },
  inlineTests: doctests,
  sandbox,
  syntax,
  mutation,
  effects,
  loadInstrumentation: async () => (await import("./instrumentation.ts")).instrumentation,
};
