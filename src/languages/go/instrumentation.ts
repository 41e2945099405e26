import { join } from "node:path";
import { ASSIGNMENTS_FILE, HITS_FILE, type Instrumentation } from "../instrument.ts";

const IMPORTS = 'import (spOS "os"; spRuntime "runtime"; spStrings "strings"; spSync "sync")';

/** The running test is the outermost function on the stack whose name starts with Test. */
function runtime(folder: string): string {
  const path = (name: string) => JSON.stringify(join(folder, name));
  return String.raw`
type spTest_FILE struct { name, mutant string; seen spSync.Map }

var spTests_FILE, spNames_FILE spSync.Map

func spEnter_FILE(id string) *spTest_FILE {
	name := ""
	var callers [256]uintptr
	for _, pc := range callers[:spRuntime.Callers(2, callers[:])] {
		found, ok := spNames_FILE.Load(pc)
		if !ok {
			found = ""
			frame, _ := spRuntime.CallersFrames([]uintptr{pc}).Next()
			for _, part := range spStrings.Split(frame.Function, ".") {
				isTest := spStrings.HasPrefix(part, "Test") || spStrings.HasPrefix(part, "Example")
				if isTest && part != "TestMain" && spStrings.HasSuffix(frame.File, "_test.go") {
					found = part
				}
			}
			spNames_FILE.Store(pc, found)
		}
		if found != "" { name = found.(string) }
	}
	test, ok := spTests_FILE.Load(name)
	if !ok {
		fresh := &spTest_FILE{name: name}
		text, _ := spOS.ReadFile(${path(ASSIGNMENTS_FILE)})
		for _, line := range spStrings.Split(string(text), "\n") {
			if spStrings.HasSuffix(line, "\t"+name) { fresh.mutant = spStrings.Split(line, "\t")[0] }
		}
		test, _ = spTests_FILE.LoadOrStore(name, fresh)
	}
	test.(*spTest_FILE).hit(id)
	return test.(*spTest_FILE)
}

func (test *spTest_FILE) hit(id string) {
	if _, seen := test.seen.Load(id); seen { return }
	test.seen.Store(id, true)
	file, err := spOS.OpenFile(${path(HITS_FILE)}, spOS.O_WRONLY|spOS.O_APPEND, 0)
	if err == nil { file.WriteString(id + "\t" + test.name + "\n"); file.Close() }
}
`;
}

/** Each file has a runtime of its own, since build constraints may leave out any other. */
const suffixOf = (path: string) => `_${Buffer.from(path).toString("hex").slice(-80)}`;

export const instrumentation: Instrumentation = {
  bodyOf(_, fn) {
    const body = fn.getChild("Block");
    return body ? { from: body.from + 1, to: body.to - 1, isSwitchable: true } : undefined;
  },
  isStatement: (_, { name, parent }) =>
    /Statement$|^(?:Assignment|VarDecl)$/.test(name) && /Block$/.test(parent?.name ?? ""),
  probe: (_, { from }, id) => [{ at: from, text: `spTest.hit("${id}"); ` }],
  enter(file, fn, { from }, { id, copies }) {
    const parameters = fn.getChildren("Parameters")[fn.name === "MethodDecl" ? 1 : 0];
    const results = file.text.slice(parameters?.to, from - 1).trim();
    // In a function of its own, a copy keeps its labels and its named results to itself.
    const cases = copies.map(({ id: mutant, code }) => {
      const call = `func() ${results} {${code}\n}()`;
      return `\ncase "${mutant}": ${results ? `return ${call}` : `${call}; return`}`;
    });
    const start = `spTest := spEnter${suffixOf(file.path)}("${id}")`;
    return [{ at: from, text: `${start}; switch spTest.mutant {${cases.join("")}\n}; ` }];
  },
  runtime: (file, _, folder) => [
    { at: file.top.getChild("PackageClause")?.to ?? 0, text: `; ${IMPORTS}` },
    { at: file.text.length, text: runtime(folder).replace(/_FILE\b/g, suffixOf(file.path)) },
  ],
};
