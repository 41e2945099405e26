import { basename } from "node:path";
import { ranTests } from "../gate/rules/suite.ts";
import { listTracked } from "../git/checkout.ts";
import { classifier } from "../languages/file-kinds.ts";
import { languageOf } from "../languages/index.ts";
import { Lines } from "../runner/lines.ts";
import { type CommandResult, MAX_NAMES, type Seen, type UnderBaseConfig } from "./results.ts";
import { baseRunnerConfig } from "./runner-config.ts";
import type { Swap } from "./sandbox/file-swap.ts";
import { garbageIn, type Lab, type Subject } from "./sandbox/pool.ts";
import type { Versions } from "./versions.ts";

/** The most test files that are tried, one by one, for having been left out. */
const MAX_SUSPECTS = 5;
const MAX_COMPLAINTS = 500;
const COMPLAINT = /not ok|FAIL|ERROR|Error|✖|-->|\.go:\d/;

interface Audit {
  lab: Lab;
  versions: Versions;
  config: Subject["config"];
  command: string;
  control: Seen;
}

/** Runs the suite as the base would: under its runner configuration, and with its tests. */
export async function auditSuite(
  audit: Audit,
): Promise<Pick<CommandResult, "baseConfig" | "baseTests">> {
  const { lab, versions, command, control } = audit;
  const config = await baseRunnerConfig(versions);
  const found = config.size > 0 ? { baseConfig: await underBaseConfig(audit, config) } : {};
  if (control.outcome !== "passed" || !versions.changes.some(({ kind }) => kind === "source"))
    return found;
  const { swap, edited } = await versions.oldTests();
  if (edited.length === 0) return found;
  const seen = await lab.run({ swap }, { command, label: "the suite, with the base's tests" });
  return { ...found, baseTests: { files: edited.slice(0, MAX_NAMES), seen } };
}

async function underBaseConfig(audit: Audit, swap: Swap): Promise<UnderBaseConfig> {
  const { lab, command, control } = audit;
  const complaints: string[] = [];
  const lines = new Lines((line) => {
    if (complaints.length < MAX_COMPLAINTS && COMPLAINT.test(line)) complaints.push(line);
  });
  const onOutput = (chunk: Buffer) => lines.write(chunk.toString());
  const seen = await lab.run(
    { swap },
    { command, label: "the suite, under the base's configuration", onOutput },
  );
  const failing = await unedited(audit.versions, seen);
  const passed = new Set(lab.suitePassed);
  const allRan =
    control.counts &&
    seen.counts &&
    control.counts.passed >= seen.counts.passed + seen.counts.failed;
  // Another runner has other names for the same tests, so the numbers may vouch for a name that is not there.
  const passing = failing.filter((name) => passed.has(name) || allRan);
  const leftOut = failing.filter((name) => !passing.includes(name));
  const unread =
    leftOut.length > 0 || control.outcome !== "passed"
      ? []
      : await unreadTests(audit, swap, seen, complaints.join("\n"));
  return {
    files: [...swap.keys()].slice(0, MAX_NAMES),
    seen,
    leftOut,
    passing,
    unread: unread.slice(0, MAX_NAMES),
  };
}

/** The failed tests to which the change added no line. */
async function unedited(versions: Versions, { failed, inBuild }: Seen): Promise<string[]> {
  if (inBuild || failed.length === 0) return [];
  const { mentions, readWritten, titleOf } = await import("./written.ts");
  const files = versions.changes.map(({ path }) => ({
    path,
    found: null,
    left: "",
    isShared: false,
  }));
  const { added } = await readWritten(versions, files);
  const fresh = versions.changes.filter((change) => versions.isTest(change) && !change.before);
  const isEdited = (name: string) =>
    mentions(added, titleOf(name)) || fresh.some(({ path }) => name.includes(path));
  return failed.map(({ name }) => name).filter((name) => !isEdited(name));
}

/** Where the output names no failed test, garbage shows which files the suite no longer reads. */
async function unreadTests(
  { lab, versions, config, command, control }: Audit,
  base: Swap,
  seen: Seen,
  complaints: string,
): Promise<string[]> {
  if (ranTests(control) && seen.outcome === "passed") return [];
  const kindOf = classifier(config);
  const code = listTracked(lab.place.repo).filter(
    (path) => (languageOf(path) || /\.(?:sh|bats|rb|kt)$/.test(path)) && !base.has(path),
  );
  const tests = code.filter((path) => kindOf(path) === "test");
  const passesWith = async (swap: Swap) =>
    (await lab.run({ swap }, { command, label: "the suite, with garbage for tests" })).outcome ===
    "passed";
  if (!ranTests(control)) {
    const all = tests.length > 0 ? tests : code.filter((path) => kindOf(path) === "source");
    const wereRead = async () =>
      ranTests(seen) || !(await passesWith(new Map([...garbageIn(all), ...base])));
    if (all.length > 0 && (await passesWith(garbageIn(all))) && (await wereRead())) return all;
  }
  if (seen.inBuild || seen.outcome === "passed" || seen.outcome === "not-runnable") return [];
  const textOn = (side: "before" | "after") =>
    [...base.keys()].map((path) => versions.text(versions.get(path)?.[side] ?? null)).join("\n");
  const [before, after] = [textOn("before"), textOn("after")];
  const isSuspect = (name: string) =>
    complaints.includes(name) || before.includes(name) !== after.includes(name);
  const unread = [];
  for (const path of tests
    .filter((one) => !versions.get(one) && isSuspect(basename(one)))
    .slice(0, MAX_SUSPECTS)) {
    if (await passesWith(garbageIn([path]))) unread.push(path);
  }
  return unread;
}
