import type { SyntaxNode } from "@lezer/common";
import type { EffectRules, ParsedFile } from "../language.ts";
import { isInert } from "../parse.ts";
import { ancestorsOf, childrenOf, closest, partsOf, startsWith, textOf } from "../tree.ts";

/** One occurrence of an identifier. */
export interface Identifier {
  node: SyntaxNode;
  name: string;
  /** Whether it follows a dot. */
  isMember: boolean;
  /** The longest chain of members and calls that starts with it, such as `a.b(c).d`. */
  chain: SyntaxNode;
}

/** A place where a variable or field gets its value, or where its value is changed. */
export interface Write {
  target: Identifier;
  /** The declaration, assignment or call that does it. */
  source: SyntaxNode;
  /** The field of the target that is written, if only one is. */
  field?: string | undefined;
  /** For a parameter, its function. */
  parameterOf?: SyntaxNode | undefined;
}

export const ASSIGNMENT_OPERATOR = /^(?:[-+*/%&|^:?]*|<<|>>>?)=$|^<-$/;
const FILLS_ARGUMENT = /^(?:assign|addAll|copy|merge|fill|sort|setattr|heappush)$/i;
const SELF = /^(?:this|self|Self|cls|super)$/;
/** The scope of top-level variables. Fields share it, since we cannot tell whose field is meant. */
const FILE_SCOPE = -1;

/** The variables, functions and imports of a file. Scopes are whole functions, not blocks. */
export class Symbols {
  readonly identifiers: Identifier[] = [];
  readonly calls: SyntaxNode[] = [];
  /** The dotted names behind each imported name. "*" lists the modules that are imported whole. */
  readonly imports = new Map<string, string[]>();
  private readonly file: ParsedFile;
  private readonly rules: EffectRules;
  private readonly functions = new Map<string, SyntaxNode[]>();
  private readonly declared = new Set<string>();
  private readonly writes = new Map<string, Write[]>();

  constructor(file: ParsedFile) {
    this.file = file;
    this.rules = file.language.effects;
    file.top.cursor().iterate(({ node }) => this.collect(node));
    const variables = this.identifiers.filter(({ isMember }) => !isMember);
    for (const { node, name } of variables) {
      if (this.rules.declares(file, node)) this.declared.add(`${this.homeOf(node)} ${name}`);
    }
    for (const variable of variables) this.collectWrite(variable);
  }

  /** The parts of a chain: `a.b(c).d` gives a, b() and d. An unknown receiver is "?". */
  dottedName(node: SyntaxNode): string[] {
    const { identifiers, chains, calls, moduleLoader } = this.rules;
    if (identifiers.test(node.name)) return [textOf(this.file, node)];
    if (chains.test(node.name)) return this.calleeName(node);
    if (!calls.test(node.name)) return [];
    const module = moduleLoader?.exec(textOf(this.file, node))?.[1];
    if (module) return module.split(/[./]/);
    const callee = this.calleeName(node);
    return [...callee.slice(0, -1), `${callee.at(-1)}()`];
  }

  /** The dotted name of what a call calls. */
  calleeName(node: SyntaxNode): string[] {
    const name: string[] = [];
    for (const child of childrenOf(node)) {
      const key =
        child.name === "[" && /^["'](\w+)["']$/.exec(textOf(this.file, child.nextSibling));
      if (key) name.push(key[1] as string);
      if (child.name === "[" || this.rules.argumentLists.test(child.name)) break;
      if (child.name === "." && name.length === 0) name.push("?");
      name.push(...this.dottedName(child));
    }
    return name.length > 0 ? name : ["?"];
  }

  argumentsOf(call: SyntaxNode): SyntaxNode | undefined {
    return childrenOf(call).find(({ name }) => this.rules.argumentLists.test(name));
  }

  functionAround(node: SyntaxNode): SyntaxNode | undefined {
    return closest(node, this.file.language.syntax.isFunction);
  }

  /** The name by which a function is called: its own, its class's, or that of its variable. */
  functionName(fn: SyntaxNode): string {
    const { declaredName } = this.file.language.syntax;
    const names = ancestorsOf(fn).map((node) => declaredName(this.file, node));
    if (this.rules.constructorName === names[0]) return names.slice(1).find(Boolean) ?? "";
    const operator = fn.prevSibling;
    if (!/^(?::?=|:)$/.test(textOf(this.file, operator))) return names[0] ?? "";
    const before = operator?.prevSibling;
    const variable = before && isInert(this.file, before) ? before.prevSibling : before;
    return (variable && this.dottedName(variable).at(-1)) || names[0] || "";
  }

  /** The functions in this file that a dotted name, used at a node, may refer to. */
  functionsCalled(name: string[], at: SyntaxNode): SyntaxNode[] {
    const [head = "", last = ""] = [name[0], name.at(-1)];
    const found = this.functions.get(last) ?? [];
    if (found.length === 0) return found;
    if (name.length === 1) {
      return found.filter((fn) => this.scopeOf(last, fn) === this.scopeOf(last, at));
    }
    if (this.isImported(head, at)) return [];
    // These are far more often the methods of a collection than this file's own.
    const isCommon = /^(?:get|set|add|put|has|delete|remove|clear|pop|push|insert|append|write)$/i;
    const isOwn = name.length === 2 && (SELF.test(head) || this.isReceiver(head, at));
    return isOwn || !isCommon.test(last) ? found : [];
  }

  isImported(name: string, at: SyntaxNode): boolean {
    return this.imports.has(name) && this.scopeOf(name, at) === FILE_SCOPE;
  }

  /** Where the variable that has this name at a node is written. With no node, a field is meant. */
  writesTo(name: string, at?: SyntaxNode): Write[] {
    return this.writes.get(`${at ? this.scopeOf(name, at) : FILE_SCOPE} ${name}`) ?? [];
  }

  private collect(node: SyntaxNode): boolean {
    const { file, rules } = this;
    if (isInert(file, node)) return false;
    const imported = rules.importedNames(file, node);
    for (const [local, full] of imported) append(this.imports, local, full);
    if (rules.calls.test(node.name)) this.calls.push(node);
    if (file.language.syntax.isFunction(node)) {
      append(this.functions, this.functionName(node), node);
    }
    if (rules.identifiers.test(node.name)) {
      const before = file.text.slice(Math.max(0, node.from - 2), node.from);
      const isMember = /^[^.]\.$|::/.test(before) || node.prevSibling?.name === ".";
      const name = textOf(file, node);
      this.identifiers.push({ node, name, isMember, chain: this.chainFrom(node) });
    }
    for (const name of rules.interpolatedNames?.(file, node) ?? []) {
      this.identifiers.push({ node, name, isMember: false, chain: node });
    }
    // What an import binds is already recorded.
    return imported.length === 0;
  }

  private chainFrom(node: SyntaxNode): SyntaxNode {
    const { parent, prevSibling } = node;
    const { chains, calls } = this.rules;
    const continues = parent && (chains.test(parent.name) || calls.test(parent.name));
    return continues && prevSibling?.name !== "[" ? this.chainFrom(parent) : node;
  }

  private collectWrite(target: Identifier): void {
    const { file, rules } = this;
    const { node, name, chain } = target;
    const source = closest(chain, (one) => !rules.destructuring.test(one.name));
    if (!source) return;
    const record = (write: Omit<Write, "target">, fields: string[] = []) => {
      const keys = fields.map((field) => `${FILE_SCOPE} ${field}`);
      if (!SELF.test(name)) keys.push(`${this.scopeOf(name, node)} ${name}`);
      for (const key of keys) append(this.writes, key, { target, ...write });
    };
    if (rules.fieldInitializers?.test(source.name) && source.from === node.from) {
      append(this.writes, `${FILE_SCOPE} ${name}`, { target, source });
    } else if (rules.declares(file, node)) {
      if (this.isOwnName(node)) return;
      const isParameter = rules.parameters.test(source.name) || this.isFunction(source);
      const parameterOf = isParameter ? this.functionAround(node) : undefined;
      record({ source, parameterOf }, rules.declaresField?.(node) ? [name] : []);
    } else if (rules.mutableReference && startsWith(file, source, rules.mutableReference)) {
      record({ source: source.parent?.parent ?? source }, this.dottedName(chain).slice(1));
    } else if (this.isAssigned(chain, source)) {
      const fields = this.dottedName(chain).slice(1);
      record({ source, field: fields[0] }, fields);
    } else if (this.isCalledForEffect(chain) && !this.isImported(name, node)) {
      // A method whose result is not used must be there to change its receiver.
      const fields = this.calleeName(chain).slice(1, -1);
      const isKnown = SELF.test(name) || this.declared.has(`${this.scopeOf(name, node)} ${name}`);
      if (isKnown && chain.from === node.from && this.calleeName(chain).length > 1) {
        record({ source: chain, field: fields[0] }, fields);
      }
    } else if (rules.argumentLists.test(source.name) && source.parent) {
      // The same goes for the arguments of a function in this file, and of `assign` and its like.
      const call = source.parent;
      const callee = this.calleeName(call);
      const mayFill =
        FILLS_ARGUMENT.test(callee.at(-1) ?? "") || this.functionsCalled(callee, call).length > 0;
      if (mayFill && this.isCalledForEffect(call) && chain === node) record({ source: call });
    }
  }

  private isAssigned(chain: SyntaxNode, source: SyntaxNode): boolean {
    if (this.rules.argumentLists.test(source.name)) return false;
    return partsOf(source).some((part) => {
      const operator = part.to - part.from <= 4 ? textOf(this.file, part) : "";
      const follows = part.from >= chain.to && ASSIGNMENT_OPERATOR.test(operator);
      return follows || operator === "++" || operator === "--";
    });
  }

  private isCalledForEffect(node: SyntaxNode): boolean {
    const isStatement = /^Expr(?:ession)?Statement$/.test(node.parent?.name ?? "");
    return isStatement && (this.rules.calls.test(node.name) || this.rules.chains.test(node.name));
  }

  private isFunction(node: SyntaxNode): boolean {
    return this.file.language.syntax.isFunction(node);
  }

  /** Whether an identifier is the name in the declaration of a function or class. */
  private isOwnName(node: SyntaxNode): boolean {
    const { parent } = node;
    if (!parent || !this.isFunction(parent)) return false;
    return this.file.language.syntax.declaredName(this.file, parent) === textOf(this.file, node);
  }

  private isReceiver(name: string, at: SyntaxNode): boolean {
    return ancestorsOf(at).some((node) => this.rules.receiverName?.(this.file, node) === name);
  }

  /** The scope in which an identifier declares its name. */
  private homeOf(node: SyntaxNode): number {
    const from = this.isOwnName(node) ? (node.parent ?? node) : node;
    return this.functionAround(from)?.from ?? FILE_SCOPE;
  }

  /** A scope is identified by the offset of its function. */
  private scopeOf(name: string, at: SyntaxNode): number {
    for (let fn = this.functionAround(at); fn; fn = this.functionAround(fn)) {
      if (this.declared.has(`${fn.from} ${name}`)) return fn.from;
    }
    return FILE_SCOPE;
  }
}

export function append<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}
