// Picks the commits to replay: those that change source and add lines to tests.

const CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|java)$/;
const TEST = /(?:^|\/)(?:tests?|__tests__)\/|\.(?:test|spec)\.\w+$|_test\.go$|^test_\w+\.py$/;
const RUNNABLE =
  /\.(?:test|spec)\.\w+$|\btest_\w+\.py$|_test\.go$|^tests?\/[\w.-]+\.[jr]s$|Test\.java$/;
const NOT_SOURCE = /^(?:docs?|examples?|bench\w*|fuzz|tests\/typing)\/|\.config\.\w+$|^setup\.py$/;
const INLINE_TESTS = /^#\[cfg\(test\)\]\nmod \w+ \{/m;

function show(repo, commit, path) {
  const { code, stdout } = repo.run("git", ["show", `${commit}:${path}`]);
  return code === 0 ? stdout : null;
}

export function addedLines(repo, { base, commit }, path, space = "-w") {
  const hunks = repo
    .git("diff", "-U0", space, base, commit, "--", path)
    .matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))? @@/gm);
  return [...hunks].flatMap(([, first, count = 1]) =>
    Array.from({ length: count }, (_, offset) => Number(first) + offset),
  );
}

/** Splits a Rust file into its code and the test module at its end. */
function splitRust(text) {
  const at = text?.search(INLINE_TESTS) ?? -1;
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at)];
}

/** What a commit changes; undefined unless it changes source, and adds lines to tests. */
export function describeCommit(repo, commit) {
  const range = { base: `${commit}^`, commit };
  const paths = repo
    .git("diff", "--name-only", "--no-renames", "-z", `${commit}^`, commit)
    .split("\0");
  const code = paths.filter((path) => CODE.test(path) && !NOT_SOURCE.test(path));
  const source = [];
  const tests = [];
  for (const path of code) {
    if (TEST.test(path)) {
      if (RUNNABLE.test(path) && show(repo, commit, path) !== null) tests.push(path);
    } else if (path.endsWith(".rs")) {
      const [[oldCode], [newCode]] = [`${commit}^`, commit].map((side) =>
        splitRust(show(repo, side, path)),
      );
      if (oldCode !== newCode) source.push(path);
      if (addedLines(repo, range, path).some((line) => line > newCode.split("\n").length))
        tests.push(path);
    } else source.push(path);
  }
  const addsToTests = tests.some((path) => addedLines(repo, range, path).length > 0);
  return source.length > 0 && addsToTests ? { ...range, tests } : undefined;
}
