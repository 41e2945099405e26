// The part of a change that no ledger records: all of it if there is no ledger, and otherwise what
// no closed task left as it is now. The gate judges it as one more task.

import { matcher } from "../fs/glob.ts";
import type { Change } from "../git/changes.ts";
import { commitMessages } from "../git/history.ts";
import { findObjects, SUBMODULE } from "../git/objects.ts";
import { layoutHash } from "../languages/comments.ts";
import { classifier, isPresentation, scopeOf } from "../languages/file-kinds.ts";
import { languageOf } from "../languages/index.ts";
import { behaveAlike, parse } from "../languages/parse.ts";
import { type Edited, rearrangementOf, withoutOwnVersion } from "../languages/rearrangement.ts";
import type { Claim } from "../ledger/rules/claims.ts";
import type { Tree } from "../ledger/rules/closing.ts";
import { isLower } from "../ledger/rules/risk.ts";
import type { TaskSummary } from "../ledger/summary.ts";
import type { Config } from "../model/config.ts";
import { AS_BASE, blobOf } from "../model/fingerprint.ts";
import type { Risk } from "../model/plan.ts";
import { isFile, Versions } from "../proof/versions.ts";
import type { Range, Unrecorded } from "./facts.ts";

interface Context {
  head: Range;
  tree: Tree;
  config: Config;
  /** The pull request's description. */
  description: string;
  /** The merged commit that the change reverts exactly. */
  reverted: string | undefined;
}

const TEST_FIRST_LINE = /^[ \t>*_`-]*test[- ]first[*_]*:[*_]* *no\b[*_]*[ \t]*[-–—:,(]+ *(.*)$/gim;

export async function findUnrecorded(context: Context): Promise<Unrecorded> {
  const { head, tree, config, reverted } = context;
  const open = new Set(tree.open.map(([path]) => path));
  const isInScope = scopeOf(config);
  // A new commit of a submodule is a dependency's new version.
  const code = head.changes.filter(
    ({ path, kind, after }) =>
      (kind === "source" || kind === "test") && after?.mode !== SUBMODULE && open.has(path),
  );
  const versions = await Versions.of(head.repo, code, head.root);
  const harmless = new Set(code.filter(({ isGenerated }) => isGenerated).map(({ path }) => path));
  const written = code.filter(({ path }) => !harmless.has(path));
  versions.load(written.flatMap(({ before, after }) => [before, after]));
  for (const change of reverted ? [] : written) {
    if (await isHarmless(versions, head, change, tree.claims.get(change.path)))
      harmless.add(change.path);
  }
  const changes = code.filter(({ path }) => !harmless.has(path));
  const paths = changes.map(({ path }) => path).filter(isInScope);
  // A file that blocks as untraced has to join a task, and is proved there.
  const kindByPath = classifier(config);
  const blocksUntraced =
    tree.works.length > 0 && (config.gate.rules["untraced-file"] ?? "block") === "block";
  const isJudged = ({ path }: Change) =>
    !blocksUntraced || tree.claims.has(path) || !["source", "test"].includes(kindByPath(path));
  const judged = changes.filter(isJudged);
  const listed = tree.works.length > 0 ? judged : code;
  if (!listed.some(({ path }) => isInScope(path)))
    return { task: null, exemption: null, paths, harmless };

  const pathsOf = (isTest: boolean) =>
    judged.filter((one) => versions.isTest(one) === isTest).map(({ path }) => path);
  const source = pathsOf(false);
  const exemption = reverted
    ? `it is an exact revert of ${reverted.slice(0, 7)}`
    : await whyNothingToProve(versions, tree, source, code);
  const needsProof = exemption === null;
  const reason = needsProof ? testFirstReason(context) : null;
  const task: TaskSummary = {
    ...{ work: null, id: 1, status: "done", covers: [], unlisted: [], ownTests: [] },
    ...{ review: null, deferred: null, mutantsAccepted: null },
    title: tree.works.length > 0 ? "The changes that no task recorded" : "This change",
    risk: riskOf(config, paths),
    verify: config.testCommand,
    files: { source, test: pathsOf(true), support: [] },
    testFirst: !needsProof ? "no-source" : reason !== null || !config.tdd ? "off" : "missing",
    testFirstReason: reason,
  };
  return { task, exemption, paths: reverted ? [] : paths, harmless };
}

/**
 * Whether a file differs only in comments or layout from how its last task, or the base, has it.
 */
async function isHarmless(versions: Versions, { repo }: Range, change: Change, claim?: Claim) {
  const { path, after } = change;
  if (!claim || claim.fingerprint === AS_BASE) {
    // A test that is only moved may be moved out of the suite.
    const isEdited = (change.before && after) || change.kind === "source";
    const isInert = isEdited && ((await versions.isInert(change)) || (await isRelease()));
    return isInert && !(await versions.changeInlineTests([path]));
  }
  if (!isFile(after)) return false;
  const left = { ...after, blob: blobOf(claim.fingerprint) };
  // Git lacks the version that the task left if a formatter ran before it was ever committed.
  if (findObjects(repo, [left.blob])[0]?.type === "blob")
    return (
      (await versions.isInert({ ...change, before: left })) || sortsImports(versions.text(left))
    );
  const recorded = claim.task.closes.at(-1)?.layouts?.find(([claimed]) => claimed === path);
  return recorded?.[1] === layoutHash(path, versions.text(after));

  async function isRelease(): Promise<boolean> {
    const [old, now] = [versions.text(change.before), versions.text(after)];
    const unnumbered = withoutOwnVersion(now);
    return (
      change.kind === "source" &&
      unnumbered !== now &&
      behaveAlike(path, withoutOwnVersion(old), unnumbered)
    );
  }

  function sortsImports(old: string): boolean {
    const withoutImports = (text: string) =>
      text.replace(/^(?:import|from|use)\b.*\n|^\s*\n/gm, "");
    const now = versions.text(after);
    return (
      layoutHash(path, old) === layoutHash(path, now) && withoutImports(old) === withoutImports(now)
    );
  }
}

async function whyNothingToProve(versions: Versions, tree: Tree, source: string[], all: Change[]) {
  if (source.length === 0) {
    if (all.every(({ isGenerated }) => isGenerated)) return "it changes only generated files";
    const changesSource = all.some((one) => !versions.isTest(one) && !one.isGenerated);
    return changesSource
      ? "its source changes only in comments, types, layout or its version"
      : "it changes no source";
  }
  const logic = source.filter((path) => !isPresentation(path));
  if (logic.length === 0) return "it changes only styles and translations";
  const changes = logic.map((path) => versions.get(path) as Change);
  const mayHaveInlineTests = logic.every((path) => languageOf(path)?.inlineTests);
  if (
    mayHaveInlineTests &&
    (await versions.changeInlineTests(logic)) &&
    (await versions.areInert(logic))
  )
    return "its source changes only in comments, types or inline tests";
  if (logic.some((path) => tree.claims.has(path))) return null;
  const files: Edited[] = [];
  for (const { path, before, after } of changes) {
    const [old, now] = [
      await parse(path, versions.text(before)),
      await parse(path, versions.text(after)),
    ];
    if (old && now && [before, after].every((one) => !one || isFile(one))) files.push([old, now]);
  }
  if (files.length === changes.length) return rearrangementOf(files) ?? null;
  // In any language, a file can be moved or deleted whole.
  const isKept = ({ after, renamedFrom }: Change) => !after || after.blob === renamedFrom?.blob;
  return changes.every(isKept) ? "it only moves or deletes files" : null;
}

/** The reason in a line `Test-first: no - <why>`. An example in a template does not count. */
function testFirstReason({ head, description }: Context): string | null {
  const visible = description.replace(/<!--[\s\S]*?(?:-->|$)|^```[\s\S]*?^```|^.*\[ \].*/gm, "");
  const texts = [visible, ...commitMessages(head.repo, head.mergeBase, head.commit)];
  const reasons = texts.flatMap((text) => [...text.matchAll(TEST_FIRST_LINE)]);
  const given = reasons.map(([, why = ""]) => why.replace(/[\s*_`]+$/, ""));
  return given.find((why) => /\p{L}{2}/u.test(why) && !/^<.*>$/.test(why)) ?? null;
}

function riskOf({ riskPaths }: Config, paths: string[]): Risk {
  return Object.entries(riskPaths)
    .filter(([glob]) => paths.some(matcher([glob])))
    .reduce<Risk>((highest, [, risk]) => (isLower(highest, risk) ? risk : highest), "low");
}
