import type { SyntaxNode } from "@lezer/common";
import { ASSIGNMENTS_FILE, HITS_FILE, type Instrumentation } from "../instrument.ts";
import type { ParsedFile } from "../language.ts";
import { isInert } from "../parse.ts";
import { partsOf, startsWith } from "../tree.ts";

/** pytest names the running test in the environment. unittest is watched. */
const RUNTIME = String.raw`import builtins, os, sys
from os import environ, write

hits = os.open(os.path.join(folder, "${HITS_FILE}"), os.O_WRONLY | os.O_APPEND | os.O_CREAT)
with open(os.path.join(folder, "${ASSIGNMENTS_FILE}"), encoding="utf-8") as lines:
    pairs = [line.rstrip("\n").split("\t") for line in lines]
assigned = {name: int(mutant) for mutant, name in pairs}
tests, running = {}, [""]

if "unittest" in sys.modules and "pytest" not in sys.modules:
    case = sys.modules["unittest"].TestCase
    def run(self, *args, original=case.run, **more):
        running.append(self.id() + " (call)")
        try:
            return original(self, *args, **more)
        finally:
            running.pop()
    case.run = run

def probe(id):
    title = running[-1] or environ.get("PYTEST_CURRENT_TEST", "")
    if title not in tests:
        name = " ".join(title[:-7].split()) if title.endswith(" (call)") else ""
        # pytest prints a path from the current folder, and has one from its root folder here.
        path, colons, test = name.partition("::")
        name = path.split("/")[-1] + colons + test
        tests[title] = (name, set(), assigned.get(name, 0))
    name, seen, mutant = tests[title]
    if id not in seen:
        seen.add(id)
        write(hits, ("%d\t%s\n" % (id, name)).encode("utf-8", "replace"))
    return mutant

builtins._sp_ = probe
`;

const statementsOf = (body: SyntaxNode | null) =>
  body ? partsOf(body).filter(({ name }) => name !== ":") : [];

const declaresScope = ({ name }: SyntaxNode) => name === "ScopeStatement";

/** The white space before a node, or undefined if it is not the first thing on its line. */
function indentOf({ text }: ParsedFile, { from }: { from: number }): string | undefined {
  const before = text.slice(text.lastIndexOf("\n", from - 1) + 1, from);
  return /^\uFEFF?[ \t]*$/.test(before) ? before.replace("\uFEFF", "") : undefined;
}

function callBefore(file: ParsedFile, at: number, call: string) {
  const indent = indentOf(file, { from: at });
  return [{ at, text: indent === undefined ? `${call}; ` : `${call}\n${indent}` }];
}

export const instrumentation: Instrumentation = {
  reportsLoading: true,
  bodyOf(file, fn) {
    const first = statementsOf(fn.getChild("Body")).find(
      (one, index) => !declaresScope(one) && (index > 0 || !isInert(file, one)),
    );
    if (!first) return undefined;
    // The switch is indented by one space, so that the copies need no new indentation.
    const [outer = "", inner = ""] = [indentOf(file, fn), indentOf(file, first)];
    const hasRoom = !inner.includes("\t") && inner.length > outer.length + 1;
    // Python allows `global` and `nonlocal` only before the first use of their names.
    let declaresLate = false;
    fn.cursor().iterate(({ node }) => {
      declaresLate ||= declaresScope(node) && node.from > first.from;
      return node.name !== "FunctionDefinition" || node.from === fn.from;
    });
    return { from: first.from, to: fn.to, isSwitchable: hasRoom && !declaresLate };
  },
  isStatement: (_, { name, parent }) =>
    parent?.name === "Body" && /(?<!Decorated|Scope)Statement$/.test(name),
  probe: (file, { from }, id) => callBefore(file, from, `_sp_(${id})`),
  enter(file, fn, { from }, { id, copies }) {
    if (copies.length === 0) return callBefore(file, from, `_sp_(${id})`);
    const [outer, inner] = [`${indentOf(file, fn)} `, indentOf(file, { from }) as string];
    const atOuterIndent = (at: number, text: string) => {
      return { at: at - inner.length, removes: inner.length, text: outer + text };
    };
    const choices = copies.map(
      ({ id: mutant, code }) => `if _sp_(${id}) == ${mutant}:\n${inner}${code}\n${outer}el`,
    );
    const leading = statementsOf(fn.getChild("Body")).filter((one) => one.from < from);
    return [
      ...leading.map((one) => atOuterIndent(one.from, "")),
      atOuterIndent(from, `${choices.join("")}se:\n${inner}`),
    ];
  },
  runtime(file, id, folder) {
    const first = partsOf(file.top).find(
      (one, index) =>
        !(index === 0 && isInert(file, one)) && !startsWith(file, one, /^from __future__\b/),
    );
    const load = `exec(${JSON.stringify(RUNTIME)}, {"folder": ${JSON.stringify(folder)}})`;
    const start = `hasattr(__import__("builtins"), "_sp_") or ${load}; _sp_(${id})`;
    return callBefore(file, first?.from ?? 0, start);
  },
};
