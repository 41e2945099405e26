import { join } from "node:path";
import { ASSIGNMENTS_FILE, HITS_FILE, type Instrumentation } from "../instrument.ts";
import { textOf } from "../tree.ts";

/** Each test runs in a thread that has its name. This also compiles in a `no_std` crate. */
const RUNTIME = String.raw`
extern crate std;
use self::std::{cell::RefCell, fs, io::Write, path::Path, prelude::v1::*, thread};

struct Test { name: String, mutant: u32, seen: Vec<u32> }

fn start() -> Test {
    let name = thread::current().name().filter(|name| *name != "main").unwrap_or("").to_string();
    let path = Path::new(FOLDER).join("${ASSIGNMENTS_FILE}");
    let text = fs::read_to_string(path).unwrap_or_default();
    let pair = text.lines().filter_map(|line| line.split_once('\t')).find(|pair| pair.1 == name);
    let mutant = pair.and_then(|pair| pair.0.parse().ok()).unwrap_or(0);
    Test { name, mutant, seen: Vec::new() }
}

self::std::thread_local!(static TEST: RefCell<Test> = RefCell::new(start()));

pub fn hit(id: u32) -> u32 {
    TEST.try_with(|test| {
        let mut test = test.borrow_mut();
        if !test.seen.contains(&id) {
            test.seen.push(id);
            let line = self::std::format!("{}\t{}\n", id, test.name);
            let path = Path::new(FOLDER).join("${HITS_FILE}");
            let file = fs::OpenOptions::new().append(true).open(path);
            let _ = file.and_then(|mut file| file.write_all(line.as_bytes()));
        }
        test.mutant
    }).unwrap_or(0)
}
`;

/** Keeps `deny(warnings)` and the like from applying to the added code. */
const ALLOW = "#[allow(warnings, unused, unreachable_pub, unused_qualifications, missing_docs)]";

export const instrumentation: Instrumentation = {
  files: { "runtime.rs": RUNTIME },
  bodyOf(file, fn) {
    const body = fn.getChild("Block");
    if (!body || fn.getChild("const")) return undefined;
    const from = body.getChildren("InnerAttribute").at(-1)?.to ?? body.from + 1;
    // All that an `impl Trait` function returns must have one type, and no two closures do.
    const isOpaque = /\bimpl\b/.test(textOf(file, fn.getChild("->")?.nextSibling));
    return { from, to: body.to - 1, isSwitchable: !isOpaque };
  },
  isStatement: (_, { name, parent }) =>
    parent?.name === "Block" &&
    /^(?:ExpressionStatement|LetDeclaration|MacroInvocation)$/.test(name),
  probe: (_, { from }, id) => [{ at: from, text: `let _ = sp_probe::hit(${id}); ` }],
  // Inside the function, the runtime is in reach from any module.
  enter(_file, _fn, { from }, { id, copies, folder }) {
    const [runtime, path] = [join(folder, "runtime.rs"), folder].map((one) => JSON.stringify(one));
    const module = `mod sp_probe { const FOLDER: &str = ${path}; include!(${runtime}); }`;
    const arms = copies.map(({ id: mutant, code }) => `\n${mutant} => return {${code}\n},`);
    const choice = `let _ = match sp_probe::hit(${id}) {${arms.join("")}\n_ => () };`;
    return [{ at: from, text: ` ${ALLOW} ${module} ${ALLOW} ${choice} ` }];
  },
  runtime: () => [],
};
