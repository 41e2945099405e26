import { join } from "node:path";
import { peekText } from "../../fs/read.ts";
import type { EffectRules, Language, MutationRules, Syntax } from "../language.ts";
import { childText, MUTANT_TEXT, partsOf, startsWith, textOf, valuesOfReturn } from "../tree.ts";

const syntax: Syntax = {
  loadParser: async () => (await import("@lezer/go")).parser,
  // The grammar does not end a statement after a boolean, and lacks `for range` with no variable.
  beforeParsing: (text) =>
    text
      .replace(/\b(?:true|false)(?=[ \t]*(?:\/\/|\r?\n))/g, (word) => "1".repeat(word.length))
      .replace(/\bfor range\b/g, "for      "),
  isFunction: ({ name }) => /^(?:FunctionDecl|MethodDecl|FunctionLiteral)$/.test(name),
  calls: /^CallExpr$/,
  conditionals: /^(?:IfStatement|Case)$/,
  verbatim: /^(?:String|Rune)$/,
  conditionsOf(_, node) {
    const parts = partsOf(node);
    if (node.name === "IfStatement")
      return parts.filter(({ name }, at) => name !== "else" && parts[at + 1]?.name === "Block");
    // The cases of a switch with no value are conditions.
    const hasNoValue = /^(?:switch|;)$/.test(node.parent?.prevSibling?.name ?? "");
    return hasNoValue ? parts.slice(1, -1) : [];
  },
  declaredName: (file, node) =>
    /^(?:Function|Method)Decl$/.test(node.name)
      ? childText(file, node, "DefName", "FieldName")
      : "",
  // With cgo, comments contain C code.
  isDirective: (file, comment) =>
    startsWith(file, comment, /^\/\/(?:go:|export |line | ?\+build )/) ||
    /^(?:import)?\s+"C"\s*$/m.test(file.text),
  isOptionalToken: (token, parent) => token === ";" && parent.name !== "ForClause",
};

const mutation: MutationRules = {
  isSkipped: (_, { name }) => /^(?:ImportDecl|PackageClause|TypeDecl|\w+Type)$/.test(name),
  raisesError: (file, node) =>
    node.name === "CallExpr" && startsWith(file, node, /^(?:panic|fmt\.Errorf|errors\.New)\(/),
  forwardsError: (file, node) =>
    node.name === "Block" && textOf(file, node.prevSibling) === "err != nil",
  not: "!",
  returnedValues: (_, node) => valuesOfReturn(node),
  resultTypes(file, fn) {
    const declared = fn.getChild("Block")?.prevSibling;
    if (declared?.name !== "Parameters") return declared ? [textOf(file, declared)] : [];
    return declared.getChildren("Parameter").flatMap((parameter) => {
      const length = Math.max(1, parameter.getChildren("DefName").length);
      return Array.from({ length }, () => textOf(file, parameter.lastChild));
    });
  },
  otherValue(code, type) {
    // This is an error value that needs no import.
    if (code === "nil") return type === "error" ? "struct{ error }{}" : undefined;
    if (type === "bool") return `!(${code})`;
    if (/^(?:u?int|float)\d*$/.test(type)) return `(${code}) + 1`;
    if (type === "string") return `(${code}) + "${MUTANT_TEXT}"`;
    // Go rejects an unused variable or import, so the original expression has to stay.
    const zero = /^(?:error$|\[\]|map\[)/.test(type) ? "nil" : `*new(${type})`;
    const instead = type.startsWith("*") ? `new(${type.slice(1)})` : zero;
    const isZero = /^(?:\w+\.)?\w+\{\}$/.test(code);
    return type && !isZero ? `func(${type}) ${type} { return ${instead} }(${code})` : undefined;
  },
  otherValues(call, types) {
    const names = types.map((_, index) => `v${index}`);
    const first = mutation.otherValue("v0", types[0] as string, "");
    const parameters = types.map((type, index) => `${names[index]} ${type}`).join(", ");
    const results = [first, ...names.slice(1)].join(", ");
    return `func(${parameters}) (${types.join(", ")}) { return ${results} }(${call})`;
  },
  earlyReturn: (types) => `if true { return ${types.map((type) => `*new(${type})`).join(", ")} }; `,
  statements: /^(?:ExprStatement|Assignment)$/,
  blocks: /^(?:Switch|Select)?Block$/,
  disable: (statement) => `if false { ${statement} }`,
  binaryExpressions: /^BinaryExp$/,
  unaryExpressions: /^UnaryExp$/,
  updateOperators: /^(?:UpdateOp|IncDecOp)$/,
  literals: { simple: /^(?:Number|String|Bool)$/, characters: /^Rune$/ },
};

const effects: EffectRules = {
  dangerousCalls: [
    /^(?:os|syscall|unix|afero)\.(?:Remove|RemoveAll|Rename|Create|OpenFile|Truncate|CopyFS)$/,
    /^(?:os|syscall|unix)\.(?:Symlink|Link|L?[Cc]h(?:mod|own)|(?:Fork)?Exec|Unlinkat)$/,
    /^exec\.Command\w*$|\.Process\.Signal$/,
    /^http\.(?:PostForm|NewRequest\w*)$|^(?:net|tls|smtp|rpc|grpc)\.Dial\w*(?:\(\)\.Write)?$/,
    /\.Exec(?:Context)?$/,
  ],
  hasDangerousArguments: (name, args) =>
    args === "()" && /\.(?:Run|Start|(?:Combined)?Output)$/.test(name),
  importedNames(file, node) {
    if (node.name !== "ImportSpec") return [];
    const name = /([^/"]+?)(?:\/v\d+)?"$/.exec(textOf(file, node))?.[1] ?? "";
    return [[node.getChild(".") ? "*" : childText(file, node, "DefName") || name, name]];
  },
  identifiers: /^(?:Variable|Field|Def)Name$/,
  chains: /^(?:Selector|Index|Parenthesized)Expr$/,
  calls: /^CallExpr$/,
  argumentLists: /^Arguments$/,
  parameters: /^Parameter$/,
  destructuring: /^Key$/,
  fieldInitializers: /^Element$/,
  mutableReference: /^&[\w.]+$/,
  declares: (_, { name }) => name === "DefName",
  declaredType: ({ parent }) => parent && partsOf(parent).find(({ name }) => /Type/.test(name)),
  receiverName: (file, node) =>
    node.name === "MethodDecl"
      ? textOf(file, node.getChild("Parameters")?.getChild("Parameter")?.getChild("DefName"))
      : "",
  loops: /^ForStatement$/,
  switches: /^(?:(?:Type)?Switch|Select)Statement$/,
  cases: /^(?:Switch|Select)Block$/,
  bodies: /^(?:Block|Assignment|VarDecl)$|Statement$/,
  shortCircuits: /^BinaryExp$/,
  exits: /^(?:Return|Goto)Statement$/,
  exitCalls: /^(?:panic|os\.Exit|\w+\.(?:Fatal|Panic)\w*)\(/,
};

/** The flags that `go env -w` saved, which the GOFLAGS variable would hide. */
function savedFlags({ GOENV, HOME = "", XDG_CONFIG_HOME, APPDATA }: NodeJS.ProcessEnv): string {
  const bySystem: Record<string, string | undefined> = {
    darwin: join(HOME, "Library/Application Support"),
    win32: APPDATA,
  };
  const settings = bySystem[process.platform] ?? (XDG_CONFIG_HOME || join(HOME, ".config"));
  return /^GOFLAGS=(.*)/m.exec(peekText(GOENV || join(settings, "go/env")) ?? "")?.[1] ?? "";
}

export const go: Language = {
  extensions: /\.go$/,
  files: {
    tests: [/_test\.go$/],
    dependencies: [/(^|\/)go\.(mod|sum|work|work\.sum)$/],
    support: [/(^|\/)(magefile\.go|staticcheck\.conf)$/],
    unrelatedToRunner: [/(^|\/)(go\.(mod|sum|work\.sum)|\.?golangci[^/]*)$/],
  },
  testTitle: /^\S+\.((?:Test|Example|Fuzz)\w*)(?:\/\S*)?$/,
  tests: {
    declaration: /^func (?<title>(?:Test(?!Main\b)|Example|Fuzz)\w*)\(/gm,
    skips: /\{\s*(?:\w+\.Skip\w*\(|return\b)/,
  },
  sandbox: {
    // Only `go test` knows this flag. The other commands ignore it, and compiling stays cached.
    withoutResultCaches: (env) => ({
      GOFLAGS: `${env.GOFLAGS || savedFlags(env)} -count=1`.trim(),
    }),
    sharedCaches: ({ GOCACHE, XDG_CACHE_HOME }, home) =>
      GOCACHE
        ? [GOCACHE]
        : [`${XDG_CACHE_HOME ?? `${home}/.cache`}/go-build`, `${home}/Library/Caches/go-build`],
  },
  syntax,
  mutation,
  effects,
  loadInstrumentation: async () => (await import("./instrumentation.ts")).instrumentation,
};
