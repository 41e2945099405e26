import type { Parser, SyntaxNode } from "@lezer/common";
import type { Instrumentation } from "./instrument.ts";

/**
 * All that sp knows about one language. To add a language, write a file that exports one of these
 * and list it in index.ts. Every command loads these files, so they import a parser only lazily.
 */
export interface Language {
  /** Matches the paths of its source files. */
  extensions: RegExp;
  files: FilePatterns;
  /** Captures the title, as written in the source, from the name that a runner gives a test. */
  testTitle?: RegExp;
  /** Matches the line that declares a test, in a language that puts decorators above it. */
  testDeclaration?: RegExp;
  tests: TestSyntax;
  /** For a language that allows tests inside source files. */
  inlineTests?: InlineTests;
  sandbox?: SandboxRules;
  syntax: Syntax;
  mutation: MutationRules;
  effects: EffectRules;
  /** Without this, each mutant takes a run of its own, and nothing is known about coverage. */
  loadInstrumentation?(): Promise<Instrumentation>;
}

/** Patterns for paths from the project's root. */
export interface FilePatterns {
  tests?: RegExp[];
  /** Source, even where a pattern for tests matches. */
  neverTests?: RegExp[];
  /** Manifests, lockfiles and other support files that say what is installed. */
  dependencies: RegExp[];
  /** The configuration of tools. */
  support: RegExp[];
  /** Support files that have no effect on which tests run or how they are judged. */
  unrelatedToRunner?: RegExp[];
  /** What tools leave behind as they run. */
  ignored?: RegExp[];
  /** Files that contain nothing but types. */
  typesOnly?: RegExp[];
  /** A manifest that also configures the test runner, and the dotted keys that do so. */
  manifest?: { name: string; runnerKeys: string[] };
}

export interface TextRange {
  from: number;
  to: number;
}

/** How tests are written. The marks are looked for from a test's decorators to its second line. */
export interface TestSyntax {
  /** A global pattern. It captures the `title`, and `group` for what only contains other tests. */
  declaration: RegExp;
  /** The mark that makes a declared function a test, if it needs one. */
  attribute?: RegExp;
  /** Marks that switch a test off on every platform. */
  skips: RegExp;
  expectsFailure?: RegExp;
  /** Marks that switch all other tests off. */
  focuses?: RegExp;
}

export interface InlineTests {
  /** A quick check that saves parsing: text that does not match contains no tests. */
  hint: RegExp;
  /** Where the tests are. An example in documentation has the name of what it documents. */
  ranges(file: ParsedFile): (TextRange & { name?: string })[];
  /** The code of one version of a file, with the tests of another. */
  combine?(code: ParsedFile, tests: ParsedFile): string;
  /** Whether a file that looks like source is declared elsewhere to contain only tests. */
  isTestModule?(path: string, read: (path: string) => string | undefined): boolean;
}

/**
 * A folder that a toolchain installs or builds into:
 * - "packages" has one entry for each installed package,
 * - "environment" works only as a whole, and at its own path,
 * - "build" is output that the toolchain keeps up to date by itself, and can make again.
 */
export type InstalledKind = "packages" | "environment" | "build";

/** Absolute paths. */
export interface SandboxFolders {
  /** The top of the user's checkout. */
  from: string;
  /** The top of its copy. */
  to: string;
  /** The project's root in the copy. */
  root: string;
  scratch: string;
}

/** What it takes to run a project's tests in a copy of its checkout. */
export interface SandboxRules {
  /** Matches the names of cache folders, which are not worth copying. */
  caches?: RegExp;
  installedKind?(folder: string): InstalledKind | undefined;
  /** The name of the folder in which the build tool generates source code. */
  generatedFolder?: string;
  /** The entry that the package in this folder would have in a folder of "packages". */
  packageName?(folder: string): string | undefined;
  /**
   * For an installed environment that still works as a copy, once `fix` has been called on that.
   */
  relocation?: { isPossible(folder: string): boolean; fix(copy: string): void };
  /**
   * Folders that tools must be able to write to, and that contain nothing they cannot make again.
   */
  sharedCaches?(env: NodeJS.ProcessEnv, home: string): string[];
  /** The variables that make tools use the copy's code and leave the user's folders alone. */
  environment?(env: NodeJS.ProcessEnv, folders: SandboxFolders): NodeJS.ProcessEnv;
  /** The variables that stop tools from replaying an earlier result in place of running tests. */
  withoutResultCaches?(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  /** The variables that speed up a run in which many tests fail, and whose output nobody reads. */
  forMutants?(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  /** The variables that make imports find these source files before any installed copy of them. */
  preferSource?(env: NodeJS.ProcessEnv, root: string, paths: string[]): NodeJS.ProcessEnv;
}

export interface ParsedFile {
  path: string;
  language: Language;
  text: string;
  top: SyntaxNode;
}

/** How to read the language's syntax tree. A pattern matches the names of nodes in its grammar. */
export interface Syntax {
  loadParser(path: string): Promise<Parser>;
  /** Blanks out what the grammar misreads. The result must have the same length. */
  beforeParsing?(text: string, path: string): string;
  isFunction(node: SyntaxNode): boolean;
  /**
   * The name that a function is known by, or "" for none. Without this it is the `declaredName`,
   * and a function that has none is part of the code around it.
   */
  functionName?(file: ParsedFile, fn: SyntaxNode): string;
  calls: RegExp;
  /** `if` statements and conditional expressions. */
  conditionals: RegExp;
  hasSignificantIndents?: boolean;
  /** Strings and other nodes in which white space matters. */
  verbatim: RegExp;
  /** The expressions that one of the `conditionals` tests. */
  conditionsOf(file: ParsedFile, node: SyntaxNode): SyntaxNode[];
  /** The name of the function, class or top-level constant that a node declares, or "". */
  declaredName(file: ParsedFile, node: SyntaxNode): string;
  /** Whether a node, other than a comment, has no effect at run time: a type or an inline test. */
  isInert?(file: ParsedFile, node: SyntaxNode): boolean;
  /** Whether a comment is an instruction that changes what is built or run. */
  isDirective?(file: ParsedFile, comment: SyntaxNode): boolean;
  /** Matches keywords whose statement ends at a line break, if the grammar overlooks that. */
  endedByLineBreak?: RegExp;
  /** Whether a token adds nothing to the tree around it, like an optional semicolon. */
  isOptionalToken?(token: string, parent: SyntaxNode): boolean;
  /** Whether an expression's parentheses do more than group it. */
  needsParentheses?(file: ParsedFile, parenthesized: SyntaxNode): boolean;
  /** Whether a string means the same in single and in double quotes. */
  hasAlternativeQuotes?: boolean;
  /** One spelling for a node that formatters write in several ways. Empty if it can be left out. */
  usualSpelling?(file: ParsedFile, node: SyntaxNode): string | undefined;
}

/** What the mutators need to know. A pattern matches the names of nodes. */
export interface MutationRules {
  /** Whether to leave a node alone, with all that is in it: an import, annotation or assertion. */
  isSkipped(file: ParsedFile, node: SyntaxNode): boolean;
  /** Whether a node raises an error or a warning. Few tests check the wording of one. */
  raisesError(file: ParsedFile, node: SyntaxNode): boolean;
  /** Whether a node only passes an error on to the caller, which few tests check either. */
  forwardsError?(file: ParsedFile, node: SyntaxNode): boolean;
  /** The operator that negates a condition. */
  not: string;
  /** For a condition that matches a pattern, and so cannot be negated: one that never holds. */
  failMatch?(condition: string): string | undefined;
  /** The expressions that a node returns from its function. */
  returnedValues(file: ParsedFile, node: SyntaxNode): SyntaxNode[];
  /** The types that a function is declared to return. */
  resultTypes?(file: ParsedFile, fn: SyntaxNode): string[];
  /** An expression to return in place of `code`, which must compile as `type`. */
  otherValue(code: string, type: string, path: string): string | undefined;
  /** In a language whose types are known only at run time, a different value of the same type. */
  changedValue?(code: string): string;
  /** The same for one call that provides all of a function's results. */
  otherValues?(call: string, types: string[]): string | undefined;
  /** Code to put before a statement, that returns from a function with these result types. */
  earlyReturn(types: string[], path: string, indent: string): string | undefined;
  /** The values that a node assigns or yields. */
  assignedValues?(node: SyntaxNode): SyntaxNode[];
  /** The type of what a node assigns to, if that is a field which has to be assigned. */
  finalType?(file: ParsedFile, node: SyntaxNode): string | undefined;
  /** The statements that may store a value or make a call. */
  statements: RegExp;
  /** The nodes that contain a list of statements. */
  blocks: RegExp;
  /** Code that compiles in place of a statement and does nothing. */
  disable(statement: string): string | undefined;
  binaryExpressions: RegExp;
  unaryExpressions: RegExp;
  /** The nodes of operators such as `+=` and `++`. */
  updateOperators: RegExp;
  /** Replacements for operators, beyond those that most languages share. */
  opposites?: Record<string, string>;
  /** Whether arithmetic on a string still runs, so that `+` between strings can be mutated. */
  allowsStringArithmetic?: boolean;
  literals: {
    /** Numbers, booleans and ordinary strings. */
    simple: RegExp;
    /** Templates and raw strings. */
    otherStrings?: RegExp;
    characters?: RegExp;
    regularExpressions?: RegExp;
  };
}

/**
 * What it takes to find dangerous calls, which delete, overwrite, spawn or send, and the code that
 * controls them. A pattern matches the names of nodes, unless it says otherwise.
 */
export interface EffectRules {
  /**
   * Patterns for the dotted names of dangerous functions, after imports and aliases are resolved.
   * A call within a name keeps its parentheses, as in `pathlib.Path().replace`. Names that are
   * dangerous in any language are in effects/vocabulary.ts.
   */
  dangerousCalls: RegExp[];
  /** For functions that are dangerous only with some arguments, given with their parentheses. */
  hasDangerousArguments?(name: string, args: string): boolean;
  /** What an import binds, and the dotted name behind it. The local name of a wildcard is "*". */
  importedNames(file: ParsedFile, node: SyntaxNode): [local: string, dotted: string][];
  /** Captures the module from the text of a call that loads one. */
  moduleLoader?: RegExp;

  /** The names of variables, fields and functions. */
  identifiers: RegExp;
  /** Member access, and wrappers such as `await` that a chain of members continues through. */
  chains: RegExp;
  /** Calls of functions and of constructors. */
  calls: RegExp;
  argumentLists: RegExp;
  /** The nodes directly around the name of a parameter. */
  parameters: RegExp;
  /** The nodes that may be between a variable and the assignment to it. */
  destructuring: RegExp;
  /** A field and its value, in the literal that constructs an object. */
  fieldInitializers?: RegExp;
  /** Matches the text of an expression that lets a function change the caller's variable. */
  mutableReference?: RegExp;
  constructorName?: string;
  /** Whether an identifier introduces a variable. */
  declares(file: ParsedFile, identifier: SyntaxNode): boolean;
  /** Whether a parameter also declares a field of the same name. */
  declaresField?(identifier: SyntaxNode): boolean;
  /** The type that is written for the variable that an identifier declares. */
  declaredType(identifier: SyntaxNode): SyntaxNode | null | undefined;
  /** What a method calls its receiver, if that is not `this` or `self`. */
  receiverName?(file: ParsedFile, node: SyntaxNode): string;
  /** The variables that a string refers to, if the grammar has no nodes for them. */
  interpolatedNames?(file: ParsedFile, node: SyntaxNode): string[];
  /** The call that an identifier makes inside a macro, where the grammar sees only tokens. */
  callInMacro?(
    file: ParsedFile,
    identifier: SyntaxNode,
  ): { macro: SyntaxNode; name: string[]; args: string } | undefined;

  loops: RegExp;
  switches: RegExp;
  /** The nodes between a switch and its labels. */
  cases: RegExp;
  /** What a loop or a case runs, as opposed to its header. */
  bodies: RegExp;
  /** The expressions that may have an operator such as `&&`. */
  shortCircuits: RegExp;
  /** `return`, `throw`, `break` and the like. */
  exits: RegExp;
  /** Nodes that leave the function or not, depending on the value in them. */
  checks?: RegExp;
  /** Matches the text of a call that may not return. */
  exitCalls: RegExp;
}
