// For each mutation tester: `prepare` limits it to the changed lines and gives its command, and
// `read` gives each of its mutants as {path, line, isKilled}.

function rangesOf(lines) {
  const ranges = [];
  for (const line of lines) {
    if (ranges.at(-1)?.[1] === line - 1) ranges.at(-1)[1] = line;
    else ranges.push([line, line]);
  }
  return ranges;
}

const stryker = {
  prepare(repo, { lines, runner }) {
    const mutate = [...lines].flatMap(([path, added]) =>
      rangesOf(added).map(([first, last]) => `${path}:${first}-${last}`),
    );
    const plugins = [`@stryker-mutator/${runner}-runner`];
    const config = { mutate, plugins, testRunner: runner, reporters: ["json"], inPlace: true };
    repo.write({ "stryker.config.json": JSON.stringify(config) });
    return ["stryker", "run"];
  },
  read: (repo) =>
    Object.entries(JSON.parse(repo.read("reports/mutation/mutation.json")).files).flatMap(
      ([path, { mutants }]) =>
        mutants.map(({ location, status }) => ({
          path,
          line: location.start.line,
          isKilled: !["Survived", "NoCoverage"].includes(status),
        })),
    ),
};

/** mutmut has no option for lines, so every other line gets the comment that exempts it. */
const EXEMPT_OTHER_LINES = `
import json, sys, tokenize
for path, added in json.loads(sys.argv[1]):
    lines = open(path).read().split("\\n")
    for token in tokenize.generate_tokens(open(path).readline):
        if token.type in (tokenize.NEWLINE, tokenize.NL) and token.start[0] not in added:
            if token.line.strip(): lines[token.start[0] - 1] += "  # pragma: no mutate"
    open(path, "w").write("\\n".join(lines))
`;

const mutmut = {
  prepare(repo, { lines }) {
    repo.run("python3", ["-c", EXEMPT_OTHER_LINES, JSON.stringify([...lines])]);
    const listed = (paths) => paths.map((path) => `\n  ${path}`).join("");
    const paths = [...lines.keys()];
    const others = repo
      .git("ls-files")
      .split("\n")
      .filter((path) => !paths.includes(path));
    const copied = new Set(others.map((path) => path.split("/")[0]));
    const folders = new Set(paths.map((path) => path.split("/")[0]));
    repo.write({
      "setup.cfg":
        `[mutmut]\npaths_to_mutate=${listed([...folders])}\n` +
        `do_not_mutate=${listed(others.filter((path) => path.endsWith(".py")))}\n` +
        `also_copy=${listed([...copied].filter((name) => !folders.has(name)))}\n`,
    });
    return ["mutmut", "run"];
  },
  // Its results name a mutant's function, and not its line.
  read: (repo, { lines }) =>
    [...lines.keys()].flatMap((path) => {
      const source = repo.read(path).split("\n");
      const results = JSON.parse(repo.read(`mutants/${path}.meta`)).exit_code_by_key;
      return Object.entries(results).map(([key, exit]) => {
        const [, owner, name] = /\.x(?:ǁ(\w+)ǁ|_)(\w+?)__mutmut_\d+$/.exec(key);
        const start = owner ? source.findIndex((line) => line.match(`^class ${owner}\\b`)) : 0;
        const indent = owner ? "\\s+" : "";
        const line = source.findIndex(
          (text, at) => at >= start && text.match(`^${indent}def ${name}\\(`),
        );
        return { path, line: line + 1, isKilled: ![0, 5, 33, null].includes(exit) };
      });
    }),
};

const cargoMutants = {
  prepare(repo, { base, suite, lines }) {
    repo.write({ "changes.diff": `${repo.git("diff", base, "HEAD", "--", ...lines.keys())}\n` });
    const flags = suite.split(" ").slice(2);
    return ["cargo", "mutants", "--in-place", "--in-diff", "changes.diff", "--", ...flags];
  },
  read: (repo) =>
    JSON.parse(repo.read("mutants.out/outcomes.json"))
      .outcomes.filter(({ scenario, summary }) => scenario.Mutant && summary !== "Unviable")
      .map(({ scenario: { Mutant: mutant }, summary }) => ({
        path: mutant.file,
        line: mutant.span.start.line,
        isKilled: summary !== "MissedMutant",
      })),
};

export const PEERS = { stryker, mutmut, "cargo-mutants": cargoMutants };
