import { expect, test } from "vitest";
import { mutantsOf } from "../../src/languages/mutants.ts";
import { parse } from "../../src/languages/parse.ts";

// Every line of these samples that is marked "mutable" must have a mutant, and no other line may.
// The samples are only parsed, never run.
const SAMPLES = [
  [
    "arguments, conditions and loops",
    "a.js",
    `const fs = require("fs");
function reset(dir, { dryRun }, names) {
  const total = names.length * 2; // mutable
  if (!dryRun) fs.rmSync(dir + "/cache", { recursive: true });
  dryRun || fs.unlinkSync("a");
  names.length > 3 ? fs.renameSync("a", "b") : null;
  for (let i = 1; i < names.length; i += 1) fs.writeFileSync(names[i], "x");
  switch (names.length + 1) {
    case 2:
      process.kill(5);
  }
  return total + 1; // mutable
}`,
  ],
  [
    "early exits, and values that flow into the call",
    "a.ts",
    `import { rm as erase } from "node:fs/promises";
const KEEP_DAYS = 30;
const PAGE_SIZE = 20; // mutable
const isOld = (file: Entry) => file.age > KEEP_DAYS;
function assertInside(path: string) {
  if (!path.startsWith("/tmp")) throw new Error("outside");
}
export async function prune(files: Entry[], force = false) {
  if (files.length === 0) return 0;
  const doomed = [];
  for (const file of files) {
    if (file.name === "keep") continue;
    if (isOld(file) || force) doomed.push(file.name + ".bak");
  }
  for (const name of doomed) {
    assertInside(name);
    await erase(name);
  }
  return doomed.length * PAGE_SIZE; // mutable
}
export function nightly(hour: number) {
  if (hour === 3) prune([], true);
  return hour + 1; // mutable
}
export const weekly = (day: number) => day === 7 && nightly(3);`,
  ],
  [
    "aliases, callbacks and fields",
    "a.js",
    `const { exec: shell } = require("node:child_process");
const run = promisify(shell);
class Cleaner {
  limit = 10;
  constructor(root) {
    this.root = root + "/tmp";
    this.label = "cleaner"; // mutable
  }
  #wipe(name) {
    run("rm " + this.root + name);
  }
  clean(names) {
    names.filter((name) => name.length > this.limit).forEach((name) => this.#wipe(name));
    names.slice(1).forEach(fs.unlinkSync);
  }
}
const jobs = {
  report(urgent) {
    if (!urgent) return;
    fetch("https://example.invalid", { method: "POST" });
  },
  count(list) {
    return list.length + 1; // mutable
  },
};
function forget(db, id) {
  try {
    check(id > 0);
  } catch {
    db.query("DELETE FROM users WHERE id = " + id);
  }
}`,
  ],
  [
    "lookup tables, filled objects and parameter properties",
    "a.ts",
    `const actions = { wipe: (path) => fs["rmSync"](path), keep() {} };
class Job {
  constructor(private dryRun = true) {}
  run(path) {
    const options = {};
    Object.assign(options, { limit: 3 });
    if (path.length > options.limit) actions[this.dryRun ? "keep" : "wipe"](path);
    return path.length + 1; // mutable
  }
}`,
  ],
  [
    "ordinary code",
    "a.js",
    `function tidy(map, list, text, res) {
  if (map.size > 1) map.delete("a"); // mutable
  if (list.length > 1) list.remove(2); // mutable
  if (text) /a/.exec(text + "b"); // mutable
  if (text) res.send("hello"); // mutable
  const config = fs.readFileSync("config.json"); // mutable
  return text.replace("a", "b"); // mutable
}`,
  ],
  [
    "imports, open modes and comprehensions",
    "a.py",
    `import shutil as sh, subprocess
from os import remove as drop_it
from pathlib import Path
SUFFIX = ".bak"
WIDTH = 80  # mutable
def is_stale(age):
    return age > 30
class Store:
    def __init__(self, root):
        self.root = Path(root) / "data"
        self.title = "store"  # mutable
    def clear(self, age, dry_run=True):
        size = age * WIDTH  # mutable
        if dry_run:
            return None
        if is_stale(age):
            sh.rmtree(self.root)
        [drop_it(name + SUFFIX) for name in self.names if name != "keep"]
        return size + 1  # mutable
def save(path, text):
    target = path + ".txt"
    with open(target, "w") as out:
        out.write(text)
def touch(path, dry_run):
    how = "r" if dry_run else "w"
    open(path, how)
def deploy(env):
    args = ["deploy"]
    if env != "prod":
        args.append("--dry-run")
    subprocess.run(args, check=True)
def tidy(items, text):
    if len(items) > 1:  # mutable
        items.remove(2)  # mutable
    with open("notes.txt") as notes:  # mutable
        return text.replace("a", "b")  # mutable
`,
  ],
  [
    "renamed packages, errors and struct fields",
    "a.go",
    `package a
import (
	sys "os"
	"os/exec"
)
const keep = 3
func New(root string) *Cache {
	c := Cache{
		dir: root + "/cache",
		title: "cache", // mutable
	}
	use(c)
}
func valid(name string) bool { return len(name) > keep }
func (c *Cache) Remove(name string, n int) int {
	size := n * 2 // mutable
	if ok := valid(name); !ok {
		return 0
	}
	switch {
	case n > 1:
		sys.RemoveAll(c.dir + name)
	}
	return size + 1 // mutable
}
func (c *Cache) Reset(all bool) {
	if all {
		c.Remove("all", 2)
	}
}
func push(force bool) {
	cmd := exec.Command("git", "push")
	if force {
		cmd.Args = append(cmd.Args, "--force")
	}
	cmd.Run()
}
func later(c Runner, n int) {
	queue := make(chan string, 1)
	if n > 1 {
		queue <- "old"
		c.Run()
	}
	sys.Remove(<-queue)
}
func tidy(m map[string]int, sb *strings.Builder) {
	if len(m) > 1 { // mutable
		delete(m, "a") // mutable
		sb.WriteString("b") // mutable
	}
}`,
  ],
  [
    "use lists, builders, macros and the question mark",
    "a.rs",
    `use std::{fs::{self, write as put}, process::Command};
const SUFFIX: &str = ".bak";
fn check(name: &str) -> Result<(), Error> {
    if name.len() < 2 { return Err(Error); }
    Ok(())
}
fn clean(name: &str, n: u32) -> Result<u32, Error> {
    let size = n * 2; // mutable
    check(name)?;
    let Some(dir) = find(1) else { return Ok(0) };
    let path = format!("{dir}/{name}{SUFFIX}");
    match n + 1 {
        2 if n > 0 => fs::remove_dir_all(path)?,
        _ => put("log", "kept")?,
    }
    Ok(size + 1) // mutable
}
fn push(force: bool) {
    let mut git = Command::new("git");
    if force { git.arg("--force"); }
    git.status();
}
fn show(n: u32) {
    if n > 1 { println!("{:?}", fs::remove_file("a")); }
}
fn tidy(list: &mut Vec<u32>, tx: Sender<u32>) {
    if list.len() > 1 { list.remove(0); } // mutable
    tx.send(1); // mutable
}`,
  ],
  [
    "static imports, method references and constructors",
    "A.java",
    `import static java.nio.file.Files.delete;
class A {
  static final int KEEP = 3;
  static final int WIDTH = 80; // mutable
  private final String root;
  A(String base) {
    this.root = base + 1;
  }
  int clean(List<Path> paths, boolean dryRun) throws IOException {
    int size = paths.size() * WIDTH; // mutable
    if (dryRun) throw new IllegalStateException("dry");
    for (int i = KEEP; i < paths.size(); i++) delete(paths.get(i + 1));
    return 2 * paths.size(); // mutable
  }
  void all(List<File> files) {
    files.stream().filter(file -> file.length() > 0).forEach(File::delete);
    Map<String, List<Path>> groups = group(1);
    Files.deleteIfExists(groups.get("old").get(0));
    if (root.length() > 1) new ProcessBuilder("rm", root).start();
  }
  void tidy(List<Integer> list, StringBuilder sb) {
    if (list.size() > 1) list.remove(0); // mutable
    sb.delete(0, 1); // mutable
  }
}`,
  ],
];

test.each(SAMPLES)("no mutant controls a dangerous call: %s (%s)", async (_, path, text) => {
  const lines = text.split("\n");
  const mutants = mutantsOf(await parse(path, text), new Set(lines.map((_, index) => index + 1)));
  const mutated = lines.filter((_, index) => mutants.some(({ line }) => line === index + 1));
  expect(mutated).toEqual(lines.filter((line) => line.endsWith(" mutable")));
});

test("a class's own unlink() is judged by its code, and a path's is dangerous", async () => {
  const linesIn = async (value) => {
    const text = `import collections, pathlib
class Link:
    def unlink(self): pass
def drop(keep):
    link = ${value}
    if keep > 1:
        link.unlink()
`;
    return mutantsOf(await parse("a.py", text), new Set([6])).length;
  };
  expect(await linesIn("collections.OrderedDict().popitem()")).toBeGreaterThan(0);
  expect(await linesIn("pathlib.Path(keep)")).toBe(0);
});
