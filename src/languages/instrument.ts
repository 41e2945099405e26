// Instrumenting puts a probe before each changed statement, and a copy of a function's body for
// each of its mutants, behind a switch. The code is then compiled once, and each test can run with
// a different mutant. A copy is exactly the plain edit, so it compiles whenever the plain edit
// does.

import type { SyntaxNode } from "@lezer/common";
import { type ChangedFunction, TOP_LEVEL } from "./functions.ts";
import type { ParsedFile, TextRange } from "./language.ts";
import type { Mutant } from "./mutants.ts";

/** The files, in the folder that all runtimes share, that have a line "<id>\t<test>" per entry. */
export const ASSIGNMENTS_FILE = "assigned";
export const HITS_FILE = "hits";

/** Text to add at an offset. With `closes`, it ends what an earlier insertion began. */
export interface Insertion {
  at: number;
  text: string;
  closes?: boolean;
  /** How many characters it replaces. */
  removes?: number;
}

/** How to instrument one language. `folder` is shared by the runtimes of all processes. */
export interface Instrumentation {
  /** Files to write into that folder, by name. */
  files?: Record<string, string>;
  /** Whether `runtime` reports that its file was loaded. */
  reportsLoading?: boolean;
  /** The part of a function to copy for each mutant. Undefined if it cannot have a probe. */
  bodyOf(file: ParsedFile, fn: SyntaxNode): (TextRange & { isSwitchable: boolean }) | undefined;
  /** Whether `probe` works on this node. */
  isStatement(file: ParsedFile, node: SyntaxNode): boolean;
  probe(file: ParsedFile, statement: SyntaxNode, id: number): Insertion[];
  /** The probe at a function's start, and the switch between its body and the copies. */
  enter(
    file: ParsedFile,
    fn: SyntaxNode,
    body: TextRange,
    added: { id: number; copies: { id: number; code: string }[]; folder: string },
  ): Insertion[];
  /** What a file needs for its probes to work. */
  runtime(file: ParsedFile, id: number, folder: string): Insertion[];
}

/** Gives each probe and each mutant a number, which stays the same while this object lives. */
export class Ids {
  private readonly ids = new Map<string, number>();

  ofFunction({ file, node, name }: ChangedFunction): number {
    return this.of(`${file.path} ${name === TOP_LEVEL ? "loaded" : `function ${node.from}`}`);
  }

  ofFile({ path }: ParsedFile): number {
    return this.of(`${path} loaded`);
  }

  ofStatement({ path }: ParsedFile, { from }: SyntaxNode): number {
    return this.of(`${path} statement ${from}`);
  }

  ofMutant({ parsed, edit }: Mutant): number {
    return this.of(`${parsed.path} mutant ${edit.from} ${edit.to} ${edit.text}`);
  }

  private of(key: string): number {
    if (!this.ids.has(key)) this.ids.set(key, this.ids.size + 1);
    return this.ids.get(key) as number;
  }
}

export interface InstrumentedFile {
  text: string;
  /** The probes and mutants that are in the text. */
  included: Set<number>;
  /** For a line of the text, the mutant whose copy it is in, or else its function. */
  idAt(line: number): number | undefined;
}

const [OPEN, CLOSE] = ["\uFDD0", "\uFDD1"];
const marked = (id: number, text: string) => `${OPEN}${id}${OPEN}${text}${CLOSE}`;

/** `excluded` are the functions and mutants to leave out, because they did not compile. */
export function instrument(
  functions: [ChangedFunction, ...ChangedFunction[]],
  rules: Instrumentation,
  { ids, excluded, folder }: { ids: Ids; excluded: ReadonlySet<number>; folder: string },
): InstrumentedFile {
  const { file } = functions[0];
  const included = new Set(rules.reportsLoading ? [ids.ofFile(file)] : []);
  const edits: Insertion[] = [];
  const inOrder = functions.toSorted((a, b) => a.node.from - b.node.from);
  for (const one of inOrder.filter(({ name }) => name !== TOP_LEVEL)) {
    const id = ids.ofFunction(one);
    const body = included.has(id) || excluded.has(id) ? undefined : rules.bodyOf(file, one.node);
    if (!body) continue;
    // Two tasks may have changed different lines of the same function.
    const parts = inOrder.filter((other) => ids.ofFunction(other) === id);
    const copies = parts
      .flatMap(({ mutants, allAtOnce = [] }) =>
        body.isSwitchable ? mutants.concat(allAtOnce) : [],
      )
      .flatMap((mutant) => {
        const mutantId = ids.ofMutant(mutant);
        const { from, to, text } = mutant.edit;
        const isUsable = !excluded.has(mutantId) && from >= body.from && to <= body.to;
        if (!isUsable || included.has(mutantId)) return [];
        included.add(mutantId);
        const code = file.text.slice(body.from, from) + text + file.text.slice(to, body.to);
        return { id: mutantId, code: marked(mutantId, code) };
      });
    included.add(id);
    edits.push(
      { at: one.node.from, text: `${OPEN}${id}${OPEN}` },
      { at: one.node.to, text: CLOSE, closes: true },
      ...rules.enter(file, one.node, body, { id, copies, folder }),
    );
    for (const { node } of parts.flatMap(({ statements }) => statements)) {
      const statement = statementOf(one, node, rules, body);
      const probeId = statement && ids.ofStatement(file, statement);
      if (!statement || !probeId || included.has(probeId)) continue;
      included.add(probeId);
      edits.push(...rules.probe(file, statement, probeId));
    }
  }
  const text = insert(file.text, [...rules.runtime(file, ids.ofFile(file), folder), ...edits]);
  return { included, ...withoutMarks(text) };
}

/** The innermost statement around a node, inside a function's body, that a probe can go before. */
export function statementOf(
  { file, node: fn }: ChangedFunction,
  node: SyntaxNode,
  rules: Instrumentation,
  body: TextRange | undefined = rules.bodyOf(file, fn),
): SyntaxNode | undefined {
  for (let one: SyntaxNode | null = node; one && body && one.from >= body.from; one = one.parent) {
    if (one.to <= fn.to && rules.isStatement(file, one)) return one;
  }
  return undefined;
}

/** At one offset, what closes comes first, from the inside out, and then what opens. */
function insert(text: string, edits: Insertion[]): string {
  const rank = (edit: Insertion, index: number) => (edit.closes ? -1 - index : index);
  const sorted = edits
    .map((edit, index) => ({ ...edit, rank: rank(edit, index) }))
    .sort((a, b) => a.at - b.at || a.rank - b.rank);
  let end = 0;
  const parts = sorted.map(({ at, text: added, removes = 0 }) => {
    const kept = text.slice(end, at);
    end = Math.max(end, at + removes);
    return kept + added;
  });
  return parts.join("") + text.slice(end);
}

function withoutMarks(text: string): Omit<InstrumentedFile, "included"> {
  const marks = new RegExp(`${OPEN}(\\d+)${OPEN}|${CLOSE}`, "g");
  const open: number[] = [];
  const owners = text.split("\n").map((line) => {
    let deepest = [...open];
    for (const [, id] of line.matchAll(marks)) {
      if (id) open.push(Number(id));
      else open.pop();
      if (open.length > deepest.length) deepest = [...open];
    }
    return deepest.at(-1);
  });
  return { text: text.replace(marks, ""), idAt: (line) => owners[line - 1] };
}
