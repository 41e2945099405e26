import type { SyntaxNode } from "@lezer/common";
import type { ParsedFile } from "../language.ts";
import { partsOf, textOf } from "../tree.ts";
import { ASSIGNMENT_OPERATOR, append, type Symbols, type Write } from "./symbols.ts";
import { soundsDangerous } from "./vocabulary.ts";

/** Limits on following aliases, as in `a = b; b = c`, which may form a cycle. */
const MAX_ALIAS_DEPTH = 3;
const MAX_ALIASES = 8;
const SYSTEM_OBJECT = /path|file|dir|proc|popen|child|sock|conn|exec|cmd/i;

/** A call, or a mention of a function that something else may call. */
interface FunctionUse {
  /** The call. For a function that is passed as an argument, the call that it is passed to. */
  node: SyntaxNode;
  isDangerous: boolean;
  /** The functions in this file that it may refer to. */
  functions: SyntaxNode[];
}

export interface CallGraph {
  /** The calls that delete, overwrite, spawn or send, directly or through this file's functions. */
  dangerous: SyntaxNode[];
  /** The calls of each function in this file, by its offset. */
  callers: Map<number, SyntaxNode[]>;
}

export function findDangerousCalls(file: ParsedFile, symbols: Symbols): CallGraph {
  const uses = functionUses(file, symbols);
  const callers = new Map<number, SyntaxNode[]>();
  for (const { node, functions } of uses)
    for (const fn of functions) append(callers, fn.from, node);
  const dangerous = new Set(uses.filter((use) => use.isDangerous).map(({ node }) => node));
  // A function that is looked up in a table, as in `actions[name](path)`, may be any of these.
  for (const call of dangerous.size > 0 ? symbols.calls : []) {
    if (file.text[(symbols.argumentsOf(call)?.from ?? 0) - 1] === "]") dangerous.add(call);
  }
  // The set grows as it is read, until the callers of all callers are in it.
  for (const call of dangerous) {
    for (let fn = symbols.functionAround(call); fn; fn = symbols.functionAround(fn)) {
      for (const caller of callers.get(fn.from) ?? []) dangerous.add(caller);
    }
  }
  return { dangerous: [...dangerous], callers };
}

function functionUses(file: ParsedFile, symbols: Symbols): FunctionUse[] {
  const rules = file.language.effects;
  const use = (node: SyntaxNode, written: string[], args: string): FunctionUse => {
    const names = meaningsOf(file, symbols, written, node);
    const functions = (name: string[]) => symbols.functionsCalled(name, node);
    const own = args === "()" ? functions(written) : [];
    const isOwnMethod =
      own.length > 0 && !own.some((fn) => fn.from <= node.from && node.to <= fn.to);
    const isDangerous = names.some((name) => {
      const isInFile = functions(name).length > 0;
      const dotted = name.join(".");
      // A method that takes nothing, such as a list node's `unlink()`, may be this file's own.
      const isOwn = isOwnMethod && !SYSTEM_OBJECT.test(name.slice(0, -1).join());
      const isListed =
        rules.dangerousCalls.some((pattern) => pattern.test(dotted)) ||
        (!isOwn && rules.hasDangerousArguments?.(dotted, args));
      // This file's own function may have the same name as a library's.
      if (isListed && !(isInFile && /^(?:(?:this|self)\.)?\w+$/.test(dotted))) return true;
      if (isOwn) return false;
      // Less is guessed about a name that is not called here, which may well be a value's, and
      // about a function in this file, whose code can be read.
      return args === ""
        ? written.length > 1 && soundsDangerous(name, args, true)
        : soundsDangerous(name, args, isInFile);
    });
    return { node, isDangerous, functions: names.flatMap(functions) };
  };
  const calls = symbols.calls.map((call) =>
    use(call, symbols.calleeName(call), textOf(file, symbols.argumentsOf(call))),
  );
  const mentions = symbols.identifiers.flatMap(({ node, chain, isMember }) => {
    const inMacro = rules.callInMacro?.(file, node);
    if (inMacro) return use(inMacro.macro, inMacro.name, inMacro.args);
    if (isMember || rules.calls.test(chain.name) || rules.declares(file, node)) return [];
    const list = chain.parent;
    const passedTo = list && rules.argumentLists.test(list.name) ? list.parent : null;
    return use(passedTo ?? chain, symbols.dottedName(chain), "");
  });
  return [...calls, ...mentions];
}

/** A dotted name as it is written, and with its imports and aliases resolved. */
function meaningsOf(
  file: ParsedFile,
  symbols: Symbols,
  name: string[],
  at: SyntaxNode,
  depth = 0,
): string[][] {
  const [head = "", ...members] = name;
  const isField = /^(?:this|self)$/.test(head) && members.length > 0;
  const [first = "", ...rest] = isField ? members : name;
  const variable = first.replace("()", "");
  const extend = (prefix: string[]) => [
    ...prefix.slice(0, -1),
    prefix.at(-1) + first.slice(variable.length),
    ...rest,
  ];
  const writes = symbols.writesTo(variable, isField ? undefined : at);
  const wildcards = writes.length > 0 ? [] : (symbols.imports.get("*") ?? []);
  const imported = symbols.isImported(variable, at)
    ? (symbols.imports.get(variable) ?? [])
    : wildcards.map((module) => `${module}.${variable}`);
  const aliased = (depth < MAX_ALIAS_DEPTH ? writes.slice(0, MAX_ALIASES) : []).flatMap((write) =>
    valuesOf(file, symbols, write, variable).flatMap((value) =>
      meaningsOf(file, symbols, extend(value), write.target.node, depth + 1),
    ),
  );
  // `f.call(...)` and `f.bind(...)` are uses of `f`.
  const indirect = /^(?:call|apply|bind(?:\(\))?)$/.test(members.at(-1) ?? "")
    ? meaningsOf(file, symbols, name.slice(0, -1), at, depth + 1)
    : [];
  return [name, ...imported.map((full) => extend(full.split("."))), ...aliased, ...indirect];
}

/** The dotted names of what a write puts into a variable or field, and of its declared type. */
function valuesOf(
  file: ParsedFile,
  symbols: Symbols,
  { target, source }: Write,
  variable: string,
): string[][] {
  const { syntax, effects } = file.language;
  const { node, chain } = target;
  if (symbols.dottedName(chain).at(-1) !== variable) return [];
  const namesIn = (value: SyntaxNode): string[][] => {
    if (syntax.conditionals.test(value.name) || effects.shortCircuits.test(value.name)) {
      return partsOf(value).flatMap(namesIn);
    }
    const name = symbols.dottedName(value);
    const wrapped = /^(?:promisify|partial)\(\)$/.test(name.at(-1) ?? "")
      ? symbols.argumentsOf(value)?.firstChild?.nextSibling
      : undefined;
    return wrapped ? namesIn(wrapped) : name.length > 0 ? [name] : [];
  };
  const operator = partsOf(source).find(
    (part) => part.from >= chain.to && ASSIGNMENT_OPERATOR.test(textOf(file, part)),
  );
  const value =
    node.prevSibling?.name === "as" ? node.prevSibling.prevSibling : operator?.nextSibling;
  // In `{ key: variable } = value`, the variable is `value.key`.
  const key = node.parent?.name.endsWith("Property") ? [textOf(file, node.parent.firstChild)] : [];
  const values = value ? namesIn(value).map((name) => [...name, ...key]) : [];
  const type = effects.declaredType(node);
  const typeName = /[A-Za-z][\w.:]*(?=[^\w.:]*$|[<[])/.exec(textOf(file, type))?.[0];
  return typeName ? [...values, `${typeName}()`.split(/\.|::/)] : values;
}
