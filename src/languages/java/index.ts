import type { EffectRules, Language, MutationRules, Syntax } from "../language.ts";
import {
  childText,
  cStyleConditions,
  MUTANT_TEXT,
  partsOf,
  startsWith,
  textOf,
  valuesOfReturn,
} from "../tree.ts";

/** The grammar reads the end of `Map<K, List<V>>` as a shift, so it is shown `Map<K, List   >`. */
function hideNestedTypeArguments(text: string): string {
  const hidden = text.replace(/(?<=\w)<[A-Z?][\w.,? [\]]*>(?= *>)/g, (list) =>
    " ".repeat(list.length),
  );
  return hidden === text ? text : hideNestedTypeArguments(hidden);
}

const syntax: Syntax = {
  loadParser: async () => (await import("@lezer/java")).parser,
  beforeParsing: hideNestedTypeArguments,
  isFunction: ({ name }) => /^(?:(?:Method|Constructor)Declaration|LambdaExpression)$/.test(name),
  calls: /^MethodInvocation$/,
  conditionals: /^(?:IfStatement|TernaryExpression)$/,
  verbatim: /^(?:StringLiteral|CharacterLiteral|TextBlock)$/,
  conditionsOf: cStyleConditions,
  declaredName: (file, node) =>
    /^(?:Method|Constructor|Class)Declaration$/.test(node.name)
      ? childText(file, node, "Definition")
      : "",
  isInert: (file, node) =>
    /Annotation$/.test(node.name) &&
    startsWith(file, node, /^@(?:Override|SuppressWarnings|Deprecated|FunctionalInterface)\b/),
  // The compiler decodes Unicode escapes first, so an escaped line break or `*/` ends a comment.
  isDirective: (file, comment) => /\\u+00(?:0a|0d|2a|2f)/i.test(textOf(file, comment)),
};

const mutation: MutationRules = {
  isSkipped: (_, { name }) =>
    /^(?:(?:Import|Package)Declaration|(?:Marker)?Annotation|\w+Type|AssertStatement)$/.test(name),
  raisesError: (_, { name }) => name === "ThrowStatement",
  not: "!",
  returnedValues: (_, node) => valuesOfReturn(node),
  resultTypes: (file, fn) => [textOf(file, fn.getChild("Definition")?.prevSibling)],
  otherValue(code, type) {
    if (code === "null") return undefined;
    if (/^boolean$/i.test(type)) return `!(${code})`;
    if (/^(?:int|float|long|double|Integer|Long|Double)$/.test(type)) return `(${code}) + 1`;
    if (type === "String") return `(${code}) + "${MUTANT_TEXT}"`;
    return /^[A-Z]|\]$/.test(type) ? "null" : undefined;
  },
  earlyReturn([type = ""]) {
    // A constructor has to assign its final fields, and a lambda's type is not written.
    if (!/^(?:void|boolean|int|long|double|float|[A-Z].*)$/.test(type)) return undefined;
    const value = { void: "", boolean: " false" }[type] ?? (/^[a-z]/.test(type) ? " 0" : " null");
    return `if (true) return${value}; `;
  },
  assignedValues: (node) => (node.name === "AssignmentExpression" ? partsOf(node).slice(-1) : []),
  finalType(file, node) {
    const name = /^(?:this\.)?(\w+) *=(?!=)/.exec(textOf(file, node))?.[1];
    return (
      name && new RegExp(String.raw`\bfinal +([\w.<>\[\], ?]+?) +${name};`).exec(file.text)?.[1]
    );
  },
  statements: /^ExpressionStatement$/,
  blocks: /^(?:Block|ConstructorBody|SwitchBlock)$/,
  disable: (statement) => `if (false) ${statement}`,
  binaryExpressions: /^BinaryExpression$/,
  unaryExpressions: /^UnaryExpression$/,
  updateOperators: /^(?:UpdateOp|AssignOp)$/,
  literals: {
    simple: /^(?:Integer|FloatingPoint|Boolean|String)Literal$/,
    characters: /^CharacterLiteral$/,
  },
};

const effects: EffectRules = {
  dangerousCalls: [
    /\bFiles\.(?:delete|write\w*|move|copy|new(?:BufferedWriter|OutputStream|ByteChannel))$/,
    /\bFiles\.(?:create\w*Link|set\w+)$|\bFileUtils\.(?:force|write|move|copy|clean)\w*$/,
    /\bFile(?:\(\))?\.delete$|\bFileChannel\.open$|\.renameTo$/,
    /\bProcessBuilder\(\)\.\w+$|\b(?:getRuntime|Runtime)\(\)\.exec$/,
    /\b(?:Process\w*|start)\(\)\.destroy$/,
    /\.open(?:Connection|Stream)$|\bHttpRequest\.newBuilder\b/,
    /\.(?:prepare(?:Statement|Call)|(?:post|get)For(?:Object|Entity))$/,
  ],
  // These are constructors. Without arguments, such a name is only a type.
  hasDangerousArguments: (name, args) =>
    /\bPrint(?:Writer|Stream)$/.test(name)
      ? /^\("|file|path/i.test(args)
      : args !== "" &&
        /\b(?:File(?:Writer|OutputStream)|RandomAccessFile|ProcessBuilder|Socket)$/.test(name),
  importedNames(file, node) {
    if (node.name !== "ImportDeclaration") return [];
    const [, owner = "", name = ""] = /([\w.]+)\.(\w+|\*)\s*;/.exec(textOf(file, node)) ?? [];
    return [[name, name === "*" ? owner : `${owner}.${name}`]];
  },
  identifiers: /^(?:Identifier|Definition|TypeName|this|super)$/,
  chains: /^(?:(?:Field|Array)Access|Method(?:Name|Reference)|ScopedTypeName|GenericType)$|^Paren/,
  calls: /^(?:MethodInvocation|ObjectCreationExpression)$/,
  argumentLists: /^ArgumentList$/,
  parameters: /^(?:FormalParameter|InferredParameters)$/,
  destructuring: /Pattern$/,
  declares: (_, { name }) => name === "Definition",
  declaredType: ({ prevSibling, parent }) => prevSibling ?? parent?.prevSibling,
  loops: /^(?:(?:Enhanced)?For|While|Do)Statement$/,
  switches: /^Switch(?:Statement|Expression)$/,
  cases: /^Switch(?:Block|Rule)$/,
  bodies: /^(?:Block|ClassBody|LocalVariableDeclaration)$|Statement$/,
  shortCircuits: /^BinaryExpression$/,
  exits: /^(?:Return|Throw|Break|Continue)Statement$/,
  checks: /^AssertStatement$/,
  exitCalls: /^(?:System\.exit|(?:\w+\.)?(?:check(?:Argument|State)|requireNonNull))\(/,
};

export const java: Language = {
  extensions: /\.java$/,
  files: {
    // Gradle has a source set for each kind of test and each platform, such as src/androidTest.
    tests: [
      /(^|\/)src\/(\w+Tests?|test[A-Z]\w*|it)\/(java|kotlin|groovy|scala|res|assets|Android)/,
    ],
    // Under src/main, a folder called "test" is a package like any other.
    neverTests: [/^((?!\btest(s?|(ing)?-(support|utils))\/).)*src\/(main|\w+Main)\//],
    support: [/(^|\/)(buildSrc\/|(proguard[\w-]*\.pro|(checkstyle|detekt|lint)[\w-]*\.\w+ml)$)/],
    dependencies: [
      /(^|\/)(pom\.xml|(build|settings)\.gradle(\.kts)?|gradle\.properties)$/,
      /(^|\/)((gradlew|mvnw)(\.bat|\.cmd)?|gradle\/.+)$|(^|\/)\.mvn\//,
    ],
  },
  testDeclaration: /\bvoid /,
  tests: {
    declaration: /^[ \t]*(?:@\w+ +)*(?:public )?void (?<title>\w+)\(/gm,
    attribute: /@(?:Parameterized|Repeated)?Test\b|void test/,
    skips: /@(?:Disabled|Ignore)\b|enabled ?= ?false|assumeTrue\(false/,
  },
  sandbox: {
    // A daemon that the user has started would run mutants outside their confinement.
    withoutResultCaches: ({ GRADLE_OPTS = "" }) => ({
      GRADLE_OPTS: `${GRADLE_OPTS} -Dorg.gradle.caching=false -Dorg.gradle.daemon=false`.trim(),
    }),
    caches: /^\.gradle$/,
    generatedFolder: "target",
    sharedCaches: (env, home) => [`${env.GRADLE_USER_HOME ?? `${home}/.gradle`}/caches`],
  },
  syntax,
  mutation,
  effects,
  loadInstrumentation: async () => (await import("./instrumentation.ts")).instrumentation,
};
