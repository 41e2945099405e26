import { resolveBase } from "../../config/base-branch.ts";
import { LEDGERS, workOfPath } from "../../fs/layout.ts";
import { lastMerges } from "../../git/history.ts";
import { logEntryOf, renderLogEntry } from "../../report/log.ts";
import { openProject } from "../../workspace/project.ts";
import { readWorksInCommit } from "../../workspace/store/archive.ts";
import type { Run } from "../call.ts";
import { say, sayJson, sayLine, warn } from "../output.ts";

export const run: Run = async ({ cwd, flags }) => {
  const { root, repo } = await openProject(cwd, warn);
  const base = resolveBase(root, repo, "", flags.base);
  const merges = lastMerges(repo, base.commit, LEDGERS);
  const entries = readWorksInCommit(repo, base.commit, { warn, isForDisplay: true }, logEntryOf);
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const works = [...merges]
    .flatMap(([path, { commit, date }]) => {
      const entry = byId.get(workOfPath(path) ?? "");
      return entry ? { ...entry, commit, mergedAt: date } : [];
    })
    .filter(({ exceptions }) => !flags.exceptions || exceptions.length > 0);
  if (flags.json) sayJson({ base, works });
  else if (works.length > 0) say(works.map(renderLogEntry).join("\n"));
  else
    sayLine(
      `No work${flags.exceptions ? " with an exception" : ""} has been merged into ${base.name}.`,
    );
  return 0;
};
