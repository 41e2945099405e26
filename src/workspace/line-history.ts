// Finds the task behind a line. Git names the commit, which after a squash may contain many tasks,
// and after a rebase may not contain their ledger. So the ledgers' own records of lines decide.

import { join } from "node:path";
import { ledgerPath } from "../fs/layout.ts";
import { peekText } from "../fs/read.ts";
import { blame, type LineOrigin } from "../git/history.ts";
import { blobsAt, fileAt, findObjects, peekTextAt, readObjects } from "../git/objects.ts";
import { hashesAt, hasLine } from "../ledger/lines.ts";
import { closesOf } from "../ledger/rules/claims.ts";
import type { Close, Task, Work } from "../ledger/work.ts";
import { blobOf } from "../model/fingerprint.ts";
import type { Project } from "./project.ts";
import { readWorksOnDisk } from "./store/archive.ts";

type Closing = ReturnType<typeof closesOf>[number];

/** What `describe` makes of each task that changed a file under any of its names, newest first. */
export function tasksBehindFile<Result>(
  { root, repo, warn }: Project,
  path: string,
  describe: (work: Work, task: Task) => Result,
): Result[] {
  const names = new Set([path, ...blame(repo, path).map((origin) => origin.path)]);
  const wants = (bytes: Buffer) => [...names].some((name) => bytes.includes(mentionOf(name)));
  const changedIt = ({ claims }: Close) => claims.some(([claimed]) => names.has(claimed));
  const found = readWorksOnDisk(root, { wants, warn, isForDisplay: true }, (work) =>
    work.tasks.flatMap((task) => {
      const close = task.closes.findLast(changedIt);
      return close ? { n: close.n, result: describe(work, task) } : [];
    }),
  );
  return found
    .flat()
    .sort((a, b) => b.n - a.n)
    .map(({ result }) => result);
}

/**
 * The close that wrote a line. There are several only if a ledger has no record of lines, and its
 * tasks were squashed. There is none if no task wrote the line.
 */
export function closesBehindLine(
  project: Project,
  path: string,
  line: number,
): { origin: LineOrigin; closes: Closing[] } {
  const { root, repo, warn } = project;
  const [origin = { commit: null, path, line, title: "", time: Date.now() }] = blame(
    repo,
    path,
    line,
  );
  const { commit } = origin;
  const text = commit ? peekTextAt(repo, commit, origin.path) : peekText(join(root, path));
  const hashes = hashesAt(text ?? "", commit ? origin.line : line);
  const mention = mentionOf(origin.path);
  const hasRecord = (bytes: Buffer) =>
    bytes
      .toString()
      .split('"lines":')
      .slice(1)
      .some((rest) => rest.split("\n", 1)[0]?.includes(mention));
  const wants = (bytes: Buffer) =>
    bytes.includes(mention) && (hashes.some((hash) => bytes.includes(hash)) || !hasRecord(bytes));
  const works = readWorksOnDisk(root, { wants, warn, isForDisplay: true }, (work) => work);
  const matching = closesOf(works).filter(({ close }) => {
    const written = entryOf(close.lines, origin.path);
    return written === undefined ? entryOf(close.claims, origin.path) : hasLine(written, hashes);
  });
  const knowsLines = ({ close }: Closing) => entryOf(close.lines, origin.path) !== undefined;
  const [blob] = commit ? blobsAt(repo, commit, [origin.path]) : [];
  const leftIt = ({ close }: Closing) => blobOf(entryOf(close.claims, origin.path) ?? "") === blob;

  const isOlder = recordedIn(project, commit ? `${commit}^` : "HEAD", matching);
  const candidates = matching.filter((one) => leftIt(one) || !isOlder(one));
  const exact = candidates.filter(knowsLines);
  const isInCommit = commit ? recordedIn(project, commit, candidates) : () => true;
  const distance = ({ close }: Closing) => Math.abs(Date.parse(close.ts) - origin.time);
  const inCommit = exact.filter(isInCommit);
  // Within one commit, a later task that wrote the same line has replaced the earlier one's.
  const best =
    exact.findLast(leftIt) ?? inCommit.at(-1) ?? exact.sort((a, b) => distance(a) - distance(b))[0];
  if (best) return { origin, closes: [best] };
  const closes = candidates.filter((one) => leftIt(one) || isInCommit(one));
  return { origin, closes: closes.reverse() };
}

const mentionOf = (path: string): string => `[${JSON.stringify(path)},`;

function entryOf(entries: Close["lines"], path: string): string | undefined {
  return entries?.find(([other]) => other === path)?.[1];
}

/** Tests whether a commit's copy of a close's ledger already has that close. */
function recordedIn(
  { repo }: Project,
  commit: string,
  closes: Closing[],
): (one: Closing) => boolean {
  const works = [...new Set(closes.map(({ work }) => work))];
  const objects = findObjects(
    repo,
    works.map(({ id }) => fileAt(repo, commit, ledgerPath(id))),
  );
  const present = works.filter((_, index) => objects[index]);
  const contents = readObjects(
    repo,
    objects.flatMap((object) => object?.id ?? []),
  );
  const ledgers = new Map<Work, Buffer | undefined>(
    present.map((work, index) => [work, contents[index]]),
  );
  return ({ work, close }) => ledgers.get(work)?.includes(`"${close.id}"`) ?? false;
}
