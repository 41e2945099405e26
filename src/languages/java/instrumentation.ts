import { basename, join } from "node:path";
import { ASSIGNMENTS_FILE, HITS_FILE, type Instrumentation } from "../instrument.ts";

/** The running test is the outermost of the project's methods that was called by reflection. */
function runtime(name: string, folder: string): string {
  const path = (file: string) => JSON.stringify(join(folder, file));
  return String.raw`
@SuppressWarnings("all") final class ${name} {
  static final java.util.Map<String, ${name}> TESTS =
    new java.util.concurrent.ConcurrentHashMap<>();
  static final String[] TOOLS = {"java.", "jdk.", "sun.", "org.junit.", "junit.", "org.testng.",
    "org.apache.maven.surefire.", "org.gradle.", "worker.org.gradle."};
  final java.util.Set<Integer> seen = java.util.concurrent.ConcurrentHashMap.newKeySet();
  final String name;
  int mutant;

  ${name}(String name) {
    this.name = name;
    try {
      for (String line : java.nio.file.Files.readAllLines(
          java.nio.file.Paths.get(${path(ASSIGNMENTS_FILE)}))) {
        if (line.endsWith("\t" + name)) mutant = Integer.parseInt(line.split("\t")[0]);
      }
    } catch (Exception error) { mutant = 0; }
  }

  static ${name} enter(int id) {
    StackTraceElement[] stack = new Throwable().getStackTrace();
    String name = "";
    frames: for (int index = stack.length - 2; index >= 0 && name.isEmpty(); index--) {
      if (!stack[index + 1].getClassName().contains(".reflect.")) continue;
      String type = stack[index].getClassName();
      for (String tool : TOOLS) if (type.startsWith(tool)) continue frames;
      name = type.substring(type.lastIndexOf('.') + 1) + "." + stack[index].getMethodName();
    }
    ${name} test = TESTS.computeIfAbsent(name, ${name}::new);
    test.hit(id);
    return test;
  }

  void hit(int id) {
    if (!seen.add(id)) return;
    try (java.io.OutputStream file = new java.io.FileOutputStream(${path(HITS_FILE)}, true)) {
      file.write((id + "\t" + name + "\n").getBytes("UTF-8"));
    } catch (Exception error) { seen.remove(id); }
  }
}
`;
}

const classOf = (path: string) => `SpProbe${basename(path, ".java").replace(/\W/g, "")}`;
const LISTS = /^(?:Block|ConstructorBody|SwitchBlock)$/;
const BRACELESS = /^(?:If|(?:Enhanced)?For|While|Do)Statement$/;

export const instrumentation: Instrumentation = {
  bodyOf(_, fn) {
    const body = fn.getChild("Block") ?? fn.getChild("ConstructorBody");
    if (!body) return undefined;
    const from = body.getChild("ExplicitConstructorInvocation")?.to ?? body.from + 1;
    return { from, to: body.to - 1, isSwitchable: true };
  },
  isStatement: (_, { name, parent }) =>
    /Statement$|^LocalVariableDeclaration$/.test(name) &&
    (LISTS.test(parent?.name ?? "") || BRACELESS.test(parent?.name ?? "")),
  probe: (_, { from, to, parent }, id) =>
    LISTS.test(parent?.name ?? "")
      ? [{ at: from, text: `spTest.hit(${id}); ` }]
      : [
          { at: from, text: `{ spTest.hit(${id}); ` },
          { at: to, text: " }", closes: true },
        ],
  enter({ path }, _, { from, to }, { id, copies }) {
    const choices = copies.map(
      ({ id: mutant, code }) => `if (spTest.mutant == ${mutant}) {\n${code}\n} else `,
    );
    const start = `final ${classOf(path)} spTest = ${classOf(path)}.enter(${id});`;
    return [
      { at: from, text: ` ${start} ${choices.join("")}{` },
      { at: to, text: "\n}", closes: true },
    ];
  },
  runtime: ({ path, text }, _, folder) => [
    { at: text.length, text: runtime(classOf(path), folder) },
  ],
};
