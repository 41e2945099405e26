// A mutant is code that nobody wrote, and one that negates `if (!dryRun)` can delete real files.
// So sp does not mutate the code that decides whether, or on what, a dangerous call acts.
import type { SyntaxNode } from "@lezer/common";
import type { EffectRules, ParsedFile, TextRange } from "../language.ts";
import {
  ancestorsOf,
  childrenOf,
  closest,
  firstIndex,
  partsOf,
  startsWith,
  textOf,
} from "../tree.ts";
import { findDangerousCalls } from "./dangerous-calls.ts";
import { append, type Identifier, Symbols, type Write } from "./symbols.ts";

/** Returns a test of whether a range of the file overlaps code that must not be mutated. */
export function protectedCode(file: ParsedFile): (range: TextRange) => boolean {
  const marks = new BackwardSlice(file).marks;
  return ({ from, to }) => marks.subarray(from, Math.max(to, from + 1)).includes(1);
}

const contains = (outer: TextRange, inner: TextRange) =>
  outer.from <= inner.from && inner.to <= outer.to;

/** Marks each dangerous call, and then everything in the file that can influence what is marked. */
class BackwardSlice {
  /** 1 for each protected character. */
  readonly marks: Uint8Array;
  private readonly file: ParsedFile;
  private readonly rules: EffectRules;
  private readonly symbols: Symbols;
  private readonly callers: Map<number, SyntaxNode[]>;
  /** The early exits of each function that are not yet protected, by the function's offset. */
  private readonly exits = new Map<number | undefined, SyntaxNode[]>();
  /** The steps to take, each once. A queue, since a long file would overflow the stack. */
  private readonly steps = new Map<string, () => void>();

  private readonly protectedWrites = new Set<Write>();

  constructor(file: ParsedFile) {
    this.file = file;
    this.rules = file.language.effects;
    this.marks = new Uint8Array(file.text.length);
    this.symbols = new Symbols(file);
    const { dangerous, callers } = findDangerousCalls(file, this.symbols);
    this.callers = callers;
    if (dangerous.length === 0) return;
    this.findExits();
    for (const call of dangerous) this.protectCall(call);
    for (const step of this.steps.values()) step();
  }

  private once(action: string, node: SyntaxNode, step: () => void): void {
    const key = `${action} ${node.name} ${node.from} ${node.to}`;
    if (!this.steps.has(key)) this.steps.set(key, step);
  }

  private findExits(): void {
    const { exits, checks, exitCalls, calls } = this.rules;
    const add = (exit: SyntaxNode) =>
      append(this.exits, this.symbols.functionAround(exit)?.from, exit);
    this.file.top.cursor().iterate(({ node }) => {
      const isExitCall = calls.test(node.name) && startsWith(this.file, node, exitCalls);
      if (isExitCall || exits.test(node.name) || checks?.test(node.name)) add(node);
    });
    // A call such as `assertInsideProject(path)` is an exit too, if its function can throw.
    const throwing = [...this.exits].filter(([, list]) => list.some((one) => this.throws(one)));
    for (const [fn] of throwing) {
      for (const call of this.callers.get(fn ?? -1) ?? []) if (calls.test(call.name)) add(call);
    }
  }

  private throws(exit: SyntaxNode): boolean {
    return (
      this.rules.calls.test(exit.name) || startsWith(this.file, exit, /^(?:throw|raise|assert)\b/)
    );
  }

  /** Protects a call's receiver and arguments, and whether it runs, but not the called function. */
  private protectCall(call: SyntaxNode): void {
    const args = this.symbols.argumentsOf(call) ?? { from: call.to };
    const callee = this.identifiersIn({ from: call.from, to: args.from }).at(-1);
    this.once("call", call, () => this.markWithInputs(call, callee));
    this.protectReaching(call);
  }

  /** Protects an expression and all that its value comes from. */
  private protectValue(node: SyntaxNode): void {
    this.once("value", node, () => this.markWithInputs(node));
  }

  private markWithInputs(node: SyntaxNode, callee?: Identifier): void {
    this.marks.fill(1, node.from, node.to);
    for (const identifier of this.identifiersIn(node)) {
      const { name, isMember, chain } = identifier;
      const dotted = this.symbols.dottedName(chain).map((part) => part.replace("()", ""));
      if (this.symbols.isImported(dotted[0] ?? "", chain)) continue;
      if (identifier !== callee) {
        const called = isMember ? dotted.slice(0, dotted.lastIndexOf(name) + 1) : [name];
        for (const fn of this.symbols.functionsCalled(called, chain)) this.protectValue(fn);
      }
      // In `a.b.c()`, only the field `b` of `a` is read.
      const isMethod = dotted.length === 2 && this.rules.calls.test(chain.name);
      const field = isMember || isMethod ? undefined : dotted[1];
      for (const write of this.symbols.writesTo(name, isMember ? undefined : identifier.node)) {
        if (this.protectedWrites.has(write)) continue;
        const isOtherField = field && write.field && field !== write.field;
        if (isOtherField || contains(node, write.source)) continue;
        if (this.mayPrecede(write.target.node, identifier.node)) this.protectWrite(write);
      }
    }
  }

  private protectWrite(write: Write): void {
    const { target, source, parameterOf } = write;
    this.protectedWrites.add(write);
    // A function that is assigned to a variable is protected only where its result is used.
    const { isFunction } = this.file.language.syntax;
    this.once("write", target.node, () => {
      const parts = this.rules.calls.test(source.name) ? [source] : this.headOf(source);
      for (const part of parts) if (!isFunction(part)) this.protectValue(part);
      this.protectReaching(target.node);
      for (const call of this.callers.get(parameterOf?.from ?? -1) ?? []) this.protectCall(call);
      // Whether a field or an outer variable is written also depends on who calls the writer.
      const writer = this.symbols.functionAround(source);
      if (writer && !this.rules.declares(this.file, target.node)) {
        const [first] = this.symbols.writesTo(target.name, target.node);
        const isLocal = first && contains(writer, first.source) && !first.parameterOf;
        for (const call of isLocal ? [] : (this.callers.get(writer.from) ?? [])) {
          this.protectCall(call);
        }
      }
    });
  }

  /** Protects what decides whether a node runs: the conditions around it, and earlier exits. */
  private protectReaching(node: SyntaxNode): void {
    this.once("reaching", node, () => {
      const around = ancestorsOf(node);
      for (const [index, parent] of around.slice(1).entries()) {
        const deciding = this.decidingParts(parent, around[index] as SyntaxNode);
        for (const part of deciding) this.protectValue(part);
      }
      const { isFunction } = this.file.language.syntax;
      const scopes = around.slice(1).filter(isFunction);
      for (const scope of scopes.length > 0 ? scopes : [undefined]) {
        const unprotected = (this.exits.get(scope?.from) ?? []).filter((exit) => {
          if (!this.maySkip(exit, node)) return true;
          this.protectExit(exit);
          return false;
        });
        this.exits.set(scope?.from, unprotected);
      }
    });
  }

  private protectExit(exit: SyntaxNode): void {
    if (this.rules.exits.test(exit.name)) this.marks.fill(1, exit.from, exit.to);
    else this.protectValue(exit);
    this.protectReaching(exit);
  }

  /** The parts of a node that decide whether one of its children runs. */
  private decidingParts(parent: SyntaxNode, child: SyntaxNode): SyntaxNode[] {
    const { syntax } = this.file.language;
    const { loops, switches, shortCircuits, argumentLists, bodies } = this.rules;
    const others = (parts: SyntaxNode[]) => parts.filter((part) => !contains(part, child));
    if (syntax.conditionals.test(parent.name)) {
      const conditions = others(syntax.conditionsOf(this.file, parent));
      // A later `elif` does not matter, but Python writes `a if condition else b`.
      return conditions.filter(({ from }) => from < child.from || child.from === parent.from);
    }
    if (loops.test(parent.name) || switches.test(parent.name)) return others(this.headOf(parent));
    if (shortCircuits.test(parent.name)) {
      const before = partsOf(parent).filter(({ to }) => to <= child.from);
      return /^(?:&&|\|\||\?\?|and|or)$/.test(textOf(this.file, before[1])) ? before : [];
    }
    // A callback runs as the rest of the call says, as in `files.filter(isOld).forEach(callback)`.
    if (argumentLists.test(parent.name) && syntax.isFunction(child) && parent.parent) {
      return others([...partsOf(parent.parent), ...partsOf(parent)]).filter(
        (part) => !syntax.isFunction(part),
      );
    }
    // An error handler runs if the code in `try` fails. `finally` runs in any case.
    if (parent.name.startsWith("Try") && !this.rules.checks?.test(parent.name)) {
      const isFinally = child.name.startsWith("Finally") || child.prevSibling?.name === "finally";
      const tried = childrenOf(parent).find(({ name }) => bodies.test(name));
      return tried && !isFinally && tried.to <= child.from ? [tried] : [];
    }
    // As in `let Some(path) = find() else { return }`.
    return child.prevSibling?.name === "else" ? others(this.headOf(parent)) : [];
  }

  /** A statement without its bodies: a loop's header, or a switch's value and labels. */
  private headOf(node: SyntaxNode): SyntaxNode[] {
    const parts = partsOf(node);
    const arrow = parts.findIndex(({ name }) => name === "=>");
    return (arrow < 0 ? parts : parts.slice(0, arrow)).flatMap((part) => {
      if (this.rules.cases.test(part.name)) return this.headOf(part);
      return this.rules.bodies.test(part.name) ? [] : part;
    });
  }

  private maySkip(exit: SyntaxNode, node: SyntaxNode): boolean {
    if (contains(exit, node) || !this.mayPrecede(exit, node)) return false;
    // Without a label, these only skip the rest of their own loop.
    if (!/^(?:break|continue)\s*;?$/.test(textOf(this.file, exit))) return true;
    const loop = closest(exit, ({ name }) => this.rules.loops.test(name));
    return loop ? contains(loop, node) : contains(exit.parent?.parent?.parent ?? exit, node);
  }

  /** False only if `first` is further down in the same function, and no loop goes around both. */
  private mayPrecede(first: SyntaxNode, second: SyntaxNode): boolean {
    if (first.from <= second.from) return true;
    const { isFunction } = this.file.language.syntax;
    const isSharedLoop = (node: SyntaxNode) =>
      contains(node, second) && this.rules.loops.test(node.name);
    return (
      closest(first, isFunction)?.from !== closest(second, isFunction)?.from ||
      closest(first, isSharedLoop) !== undefined
    );
  }

  private identifiersIn({ from, to }: TextRange): Identifier[] {
    const all = this.symbols.identifiers;
    const firstFrom = (offset: number) =>
      firstIndex(all.length, (index) => (all[index] as Identifier).node.from >= offset);
    return all.slice(firstFrom(from), firstFrom(to));
  }
}
