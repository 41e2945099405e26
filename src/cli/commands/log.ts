import { resolveBase } from "../../config/base-branch.ts";
import { LEDGERS, workOfPath } from "../../fs/layout.ts";
import { lastMerges } from "../../git/history.ts";
import { logEntryMaker, renderLogEntry } from "../../report/log.ts";
import { openProject } from "../../workspace/project.ts";
import { worksInCommit } from "../../workspace/store/archive.ts";
import type { Run } from "../call.ts";
import { say, sayJson, sayLine, warn } from "../output.ts";

export const run: Run = async ({ cwd, flags }) => {
  const { root, repo } = await openProject(cwd, warn);
  const base = resolveBase(root, repo, "", flags.base);
  const merges = lastMerges(repo, base.commit, LEDGERS);
  const byId = new Map(worksInCommit(repo, base.commit, { warn }).map((work) => [work.id, work]));
  const entryOf = logEntryMaker();
  const works = [...merges]
    .flatMap(([path, merge]) => {
      const work = byId.get(workOfPath(path) ?? "");
      return work ? entryOf(work, merge) : [];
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
