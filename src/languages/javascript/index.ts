// JavaScript and TypeScript.
import { basename, join } from "node:path";
import type { SyntaxNode } from "@lezer/common";
import { peekText } from "../../fs/read.ts";
import type {
  EffectRules,
  FilePatterns,
  Language,
  MutationRules,
  Syntax,
  TestSyntax,
} from "../language.ts";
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
import { changedValue } from "./changed-value.ts";
import { blankMarkup, isComponent } from "./components.ts";

const files: FilePatterns = {
  tests: [
    /(^|\/)spec\/.+\.[cm]?[jt]sx?$|_test\.[cm]?[jt]s$|(^|\/)tests?\.[cm]?[jt]s$/,
    // Among the source, a name such as load-test.js is as likely to be the product's.
    /^(?!(.*\/)?(src|lib|app)\/).*(-test\.[cm]?[jt]s|(?<![^/])test-[^/]+\.[cm]?js)$/,
    /(^|\/)setup[-_]?[Tt]ests?\.[cm]?[jt]sx?$/,
  ],
  dependencies: [
    /(^|\/)node_modules(\/|$)|(^|\/)\.yarn\/|(^|\/)patches\/.+\.patch$/,
    /(^|\/)(package\.json|npm-shrinkwrap\.json|pnpm-workspace\.yaml|(deno|jsr|bower)\.jsonc?)$/,
  ],
  support: [
    /(^|\/)\.(husky|changeset)\/|(^|\/)bunfig\.toml$|\.(stories|bench)\.[cm]?[jt]sx?$/,
    /(^|\/)([tj]sconfig[^/]*|biome|turbo|nx|lerna|knip|typedoc|angular)\.json[c5]?$/,
    /(^|\/)(vitest|jest|playwright|cypress|karma|ava|wdio)\.(config|conf|setup|workspace)(\.\w+)+$/,
    /(^|\/)(vite|babel|eslint|prettier|stryker)\.(config|conf|setup|workspace)(\.\w+)+$/,
    /(^|\/)(webpack|rollup|rolldown|tsup|tsdown|build|metro|postcss)\.config\.[\w.]+$/,
    /(^|\/)(commitlint|stylelint|lint-staged|tailwind|svelte|astro|knip)\.config\.\w+$/,
    /(^|\/)([Gg]runtfile|gulpfile)\.\w+$/,
  ],
  unrelatedToRunner: [
    /(^|\/)\.(husky|changeset|yarn)\//,
    /(^|\/)(npm-shrinkwrap\.json|\.?(eslint|prettier|stylelint|commitlint|biome)[^/]*)$/,
  ],
  ignored: [/(^|\/)\.nyc_output\//],
  manifest: {
    name: "package.json",
    runnerKeys: ["scripts", "config", "workspaces", "jest", "mocha", "ava", "tap", "vitest"],
  },
};

const TYPES = /^(?:Type(?:Annotation|AliasDeclaration|ParamList|ArgList|Predicate|Name)|\w+Type)$/;
const TYPE_SYNTAX = /^(?:(?:Interface|Ambient)Declaration|Optional|as|satisfies)$/;

const syntax: Syntax = {
  async loadParser(path) {
    const isTypeScript = /\.[cm]?ts$/.test(path) || isComponent(path);
    const dialect = isTypeScript ? "ts" : path.endsWith(".tsx") ? "ts jsx" : "jsx";
    return (await import("@lezer/javascript")).parser.configure({ dialect });
  },
  // The grammar knows a number's base only in lower case.
  beforeParsing: (text, path) =>
    blankMarkup(text, path).replace(/\b0[XBO](?=\w)/g, (base) => base.toLowerCase()),
  // A method of an object literal is a property with parameters.
  isFunction: (node) =>
    /^(?:Function(?:Declaration|Expression)|MethodDeclaration|ArrowFunction)$/.test(node.name) ||
    (node.name === "Property" && node.getChild("ParamList") !== null),
  functionName(file, fn) {
    const { parent, prevSibling } = fn;
    const own = syntax.declaredName(file, fn);
    const computed = fn.getChild("[")?.nextSibling;
    if (!own && computed) return `[${textOf(file, computed).slice(0, 40)}]`;
    if (own || !parent || !/^(?:=|:|default)$/.test(textOf(file, prevSibling))) return own;
    if (parent.name === "ExportDeclaration") return "default";
    if (!/^(?:(?:Variable|Property)Declaration|Property|AssignmentExpression)$/.test(parent.name))
      return "";
    const names = partsOf(parent).filter(
      ({ name, to }) => to <= fn.from && /Definition$|Name$|^Member|^String/.test(name),
    );
    return /[\w$#-]+(?=\W*$)/.exec(textOf(file, names.at(-1)).slice(-80))?.[0] ?? "";
  },
  calls: /^CallExpression$/,
  conditionals: /^(?:IfStatement|ConditionalExpression)$/,
  verbatim: /String|RegExp|JSXText|JSXAttributeValue|Hashbang/,
  conditionsOf: cStyleConditions,
  declaredName(file, node) {
    const isConstant =
      node.name === "VariableDeclaration" &&
      (isTopLevel(node) || node.parent?.name === "ExportDeclaration");
    const isNamed =
      isConstant ||
      node.name === "ClassDeclaration" ||
      (syntax.isFunction(node) && node.name !== "ArrowFunction");
    return isNamed
      ? childText(
          file,
          node,
          "VariableDefinition",
          "PropertyDefinition",
          "PrivatePropertyDefinition",
        )
      : "";
  },
  isInert(file, node) {
    if (node.name === "IfStatement") {
      return startsWith(file, node, /^if \(import\.meta\.vitest\)/) && !node.getChild("else");
    }
    if (/^(?:Im|Ex)portDeclaration$/.test(node.name)) {
      return startsWith(file, node, /^(?:im|ex)port (?:type|interface|declare)\b(?! from )/);
    }
    return TYPES.test(node.name) || TYPE_SYNTAX.test(node.name);
  },
  isDirective: (file, comment) =>
    /@jsx\w*\s|[@#]__[A-Z_]+__|\bwebpack[A-Z]\w+:|@vite-ignore/.test(textOf(file, comment)),
  endedByLineBreak: /^(?:yield|throw)$/,
  isOptionalToken: (token, { name }) =>
    (token === ";" && name !== "ForSpec") || (/^[()]$/.test(token) && name === "ParamList"),
  // Parentheses end an optional chain.
  needsParentheses: (file, node) => textOf(file, node).includes("?."),
  hasAlternativeQuotes: true,
  usualSpelling(file, node) {
    const { name, parent, prevSibling } = node;
    if (name === "Number") {
      const text = textOf(file, node).replaceAll("_", "");
      return /^0\d|n$/.test(text) ? text.toLowerCase() : String(Number(text));
    }
    if (name === "ArgList")
      return parent?.name === "NewExpression" && node.to - node.from === 2 ? "" : undefined;
    const isKey = name === "String" && parent?.name === "Property" && !prevSibling;
    return isKey ? /^.([A-Za-z_$][\w$]*).$/.exec(textOf(file, node))?.[1] : undefined;
  },
};

const mutation: MutationRules = {
  isSkipped(file, node) {
    if (node.name === "CallExpression") {
      return startsWith(file, node, /^(?:require|import|console\.(?:debug|trace))\s*\(/);
    }
    // The module in `export ... from`, and "use strict".
    if (node.name === "String") {
      return node.prevSibling?.name === "from" || node.parent?.name === "ExpressionStatement";
    }
    return /^(?:Import\w+|DynamicImport|Decorator)$/.test(node.name);
  },
  raisesError: (file, node) =>
    node.name === "ThrowStatement" ||
    (node.name === "CallExpression" && startsWith(file, node, /^(?:\w+\.)?warn\s*\(/)),
  not: "!",
  returnedValues(_, node) {
    const body = node.name === "ArrowFunction" ? partsOf(node).at(-1) : undefined;
    return body && body.name !== "Block" ? [body] : valuesOfReturn(node);
  },
  // `never` fits any declared type, so a runner that checks types still runs the mutant.
  otherValue: (_code, _type, path) => `"${MUTANT_TEXT}"${/tsx?$/.test(path) ? " as never" : ""}`,
  changedValue,
  assignedValues: (node) =>
    /^(?:VariableDeclaration|AssignmentExpression|YieldExpression)$/.test(node.name)
      ? partsOf(node).filter(({ prevSibling }) =>
          /^(?:Equals|yield)$/.test(prevSibling?.name ?? ""),
        )
      : [],
  earlyReturn: (_, path) =>
    `if (Date.now()) return${/tsx?$/.test(path) ? " undefined as never" : ""}; `,
  statements: /^(?:Expression|Throw)Statement$/,
  blocks: /^(?:Block|SwitchBody)$/,
  disable: (statement) => `if (false) ${statement}`,
  binaryExpressions: /^BinaryExpression$/,
  unaryExpressions: /^UnaryExpression$/,
  updateOperators: /^UpdateOp$/,
  opposites: { "===": "!==", "!==": "===", "??": "&&", "**": "*" },
  allowsStringArithmetic: true,
  literals: {
    simple: /^(?:Number|String|BooleanLiteral)$/,
    otherStrings: /^TemplateString$/,
    regularExpressions: /^RegExp$/,
  },
};

const effects: EffectRules = {
  dangerousCalls: [
    /^(?:graceful-)?fs\b.*\.(?:remove|rename|move|cp|copy)(?:Sync)?$/,
    /^(?:graceful-)?fs\b.*\.(?:f?truncate|write[v]?|(?:sym)?link|l?ch(?:mod|own))(?:Sync)?$/,
    /(?:^|\.)(?:createWriteStream|(?:output|write)J(?:son|SON)(?:Sync)?|outputFile(?:Sync)?)$/,
    /(?:^|\.)(?:spawn|spawnSync|execSync|execa\w*)$|^(?:child_process|cp|cluster)\.(?:exec|fork)$/,
    /^(?:exec|cross-spawn|execa|rimraf|del|trash)(?:\(\))?(?:\.(?:sync|\$|command\w*))?$/,
    /^(?:shelljs|shell|zx)\.(?:exec|mv|cp|sed|\$)$/,
    /^(?:Deno|Bun)\.(?:remove|rename|write|truncate|run|Command|connect|\$)\w*$/,
    /^(?:(?:window|globalThis)\.)?fetch$|^(?:node-fetch|WebSocket|XMLHttpRequest\(\)\.open)$/,
    /^(?:axios|got|ky|superagent|undici)(?:\.(?:create|extend)(?:\(\))?)?(?:\.\w+)?$/,
    /^(?:net|tls|http2)\.(?:connect|createConnection)$|^nodemailer\.createTransport$/,
  ],
  hasDangerousArguments: (name, args) =>
    /^fs\b.*\.open(?:Sync)?$/.test(name) && /,(?!\s*["']r["'])/.test(args),
  importedNames(file, node) {
    if (node.name !== "ImportDeclaration") return [];
    const module = childText(file, node, "String")
      .replace(/["']|node:/g, "")
      .replaceAll("/", ".");
    const named = node.getChild("ImportGroup")?.getChildren("VariableDefinition") ?? [];
    const original = (local: SyntaxNode) =>
      textOf(file, local.prevSibling?.name === "as" ? local.prevSibling.prevSibling : local);
    return [
      ...node
        .getChildren("VariableDefinition")
        .map((local) => [textOf(file, local), module] as const),
      ...named.map((local) => [textOf(file, local), `${module}.${original(local)}`] as const),
    ].map(([local, dotted]) => [local, dotted.replace(/\.default$/, "")]);
  },
  moduleLoader: /^(?:require|import)\(["'](?:node:)?([^"']+)["']\)$/,
  identifiers: /^(?:(?:Variable|(?:Private)?Property)(?:Name|Definition)|this|super)$/,
  chains: /^(?:Member|Parenthesized|Await|Instantiation)Expression$/,
  calls: /^(?:(?:Call|New|TaggedTemplate)Expression|DynamicImport)$/,
  argumentLists: /^(?:ArgList|TemplateString)$/,
  parameters: /^ParamList$/,
  destructuring: /Pattern/,
  constructorName: "constructor",
  declares: (_, { name, parent }) =>
    name === "VariableDefinition" ||
    (name.endsWith("Definition") && /Declaration$/.test(parent?.name ?? "")),
  declaresField: ({ prevSibling }) => /^(?:Privacy|readonly)$/.test(prevSibling?.name ?? ""),
  declaredType: ({ nextSibling }) => (nextSibling?.name === "TypeAnnotation" ? nextSibling : null),
  loops: /^(?:For|While|Do)Statement$/,
  switches: /^SwitchStatement$/,
  cases: /^SwitchBody$/,
  bodies: /^(?:Block|ClassBody)$|Statement$/,
  shortCircuits: /^BinaryExpression$/,
  exits: /^(?:Return|Throw|Break|Continue)Statement$/,
  exitCalls: /^(?:process\.exit|assert[\w.]*|invariant)\(/,
};

const tests: TestSyntax = {
  declaration: new RegExp(
    String.raw`^[ \t]*(?:await )?(?:t\.)?[xf]?` +
      "(?:it|test|specify|(?<group>describe|suite|context))" +
      String.raw`(?:\.\w+(?:\(.{0,200}?\))?){0,3}` +
      String.raw`\(\s*(?<quote>["'\x60])(?<title>.*?)(?<!\\)\k<quote>`,
    "gm",
  ),
  skips: new RegExp(
    String.raw`^\s*(?:await )?(?:x|[\w.]*\.(?:skip|todo)\b)|` +
      String.raw`\b(?:skip|todo): *(?:true|["'\x60])|\{\s*(?:\w+\.skip\(|return;)`,
  ),
  expectsFailure: /^\s*[\w.]*\.(?:fails?|failing)\b/,
  focuses:
    /\b(?:it|test|specify|describe|suite|context)\.only\b|^\s*f(?:it|describe)\(|\bonly: *true/m,
};

export const javascript: Language = {
  extensions: /\.(?:[cm]?[jt]sx?|vue|svelte)$/,
  files,
  tests,
  sandbox: {
    withoutResultCaches: () => ({ TURBO_FORCE: "true", NX_SKIP_NX_CACHE: "true" }),
    caches: /^\.(?:nyc_output|turbo|nx|parcel-cache|stryker-tmp)$/,
    sharedCaches: (_, home) => [`${home}/.npm/_cacache`, `${home}/.npm/_logs`],
    installedKind: (folder) => (basename(folder) === "node_modules" ? "packages" : undefined),
    packageName: (folder) =>
      /"name"\s*:\s*"([@\w][\w./-]*)"/.exec(peekText(join(folder, "package.json")) ?? "")?.[1],
    // `pnpm run` would notice the new path and install again, into the user's own packages.
    environment: () => ({ pnpm_config_verify_deps_before_run: "false" }),
  },
  syntax,
  mutation,
  effects,
  loadInstrumentation: async () => (await import("./instrumentation.ts")).instrumentation,
};
