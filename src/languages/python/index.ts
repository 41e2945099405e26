import type { SyntaxNode } from "@lezer/common";
import type {
  CiProject,
  EffectRules,
  FilePatterns,
  Language,
  MutationRules,
  ParsedFile,
  ProjectFiles,
  SetupStep,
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

function testCommand({ has, list }: ProjectFiles): string | undefined {
  if (has("uv.lock")) return "uv run pytest";
  if (has("poetry.lock")) return "poetry run pytest";
  const isPython =
    has("pyproject.toml", "setup.py", "pytest.ini", "tox.ini") ||
    [".", "tests", "test"].flatMap(list).some((name) => /^test_.*\.py$/.test(name));
  const interpreter = process.platform === "win32" ? "python" : "python3";
  return isPython ? `${interpreter} -m pytest` : undefined;
}

const setupAction = {
  name: "actions/setup-python",
  commit: "5fda3b95a4ea91299a34e894583c3862153e4b97",
  version: "v7.0.0",
};

function setupSteps(project: CiProject): SetupStep[] {
  const isPython =
    project.has("pyproject.toml", "setup.py", "requirements.txt") ||
    /\b(pytest|python3?|tox)\b/.test(project.testCommand);
  if (!isPython) return [];
  const version = project.nearest(".python-version");
  const inputs = version ? { "python-version-file": version.path } : { "python-version": "3.x" };
  const commands = installCommands(project);
  const install = commands.length > 0 ? [{ commands, folder: project.folder }] : [];
  return [{ action: setupAction, inputs }, ...install];
}

/** The usual names of the extras, groups and requirements files that tests need. */
const TEST_GROUPS = ["test", "tests", "testing", "dev"];

function installCommands({ has, nearest, tomlKeys, testCommand }: CiProject): string[] {
  const lock = nearest("uv.lock", "poetry.lock")?.name;
  if (lock === "uv.lock") return ["pipx install uv", "uv sync --locked --all-extras --all-groups"];
  if (lock === "poetry.lock") return ["pipx install poetry", "poetry install --all-extras"];
  const requirements = TEST_GROUPS.flatMap((group) => [
    `requirements-${group}.txt`,
    `requirements_${group}.txt`,
    `${group}-requirements.txt`,
    `requirements/${group}.txt`,
  ]);
  const keysOf = (...table: string[]) => tomlKeys("pyproject.toml", ...table);
  const testGroupsIn = (keys?: string[]) => TEST_GROUPS.filter((name) => keys?.includes(name));
  const extras = testGroupsIn(keysOf("project", "optional-dependencies"));
  const groups = testGroupsIn(keysOf("dependency-groups"));
  const isPackage = keysOf("project") || keysOf("build-system") || has("setup.py");
  const wanted = [
    ...["requirements.txt", ...requirements].flatMap((name) => (has(name) ? `-r ${name}` : [])),
    // Editable, so that the tests see the files that the gate swaps.
    ...(isPackage ? [`--editable ${extras.length > 0 ? `".[${extras.join(",")}]"` : "."}`] : []),
    ...groups.map((name) => `--group ${name}`),
    ...(/\b(pytest|tox)\b/.exec(testCommand)?.slice(1) ?? []),
  ];
  // Only a recent pip knows --group.
  const upgrade = groups.length > 0 ? ["python -m pip install --upgrade pip"] : [];
  return wanted.length > 0 ? [...upgrade, `python -m pip install ${wanted.join(" ")}`] : [];
}

const syntax: Syntax = {
  loadParser: async () => (await import("@lezer/python")).parser,
  isFunction: ({ name }) => /^(?:FunctionDefinition|LambdaExpression)$/.test(name),
  calls: /^CallExpression$/,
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
  testCommand,
  testFilesCommand: (_, suite) =>
    /^(?:(?:uv|poetry) run )?(?:python3? -m )?pytest(?: -[qvx]+)*$/.test(suite)
      ? `${suite} {files}`
      : undefined,
  setupAction,
  setupSteps,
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
