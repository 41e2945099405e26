import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../../errors.ts";
import { readNamed } from "../../fs/named.ts";
import type { Task, Work } from "../../ledger/work.ts";
import { explainTask } from "../../report/why.ts";
import { shortCommit } from "../../report/wording.ts";
import { plural } from "../../text.ts";
import { closesBehindLine, tasksBehindFile } from "../../workspace/line-history.ts";
import { openProject } from "../../workspace/project.ts";
import type { Run } from "../call.ts";
import { say, sayJson, sayLine, warn } from "../output.ts";

const MAX_SHOWN = 20;

export const run: Run = async ({ cwd, args: [typed = ""], flags }) => {
  const project = await openProject(cwd, warn);
  // Compilers and editors add a column after the line.
  const [, name = typed, number] =
    (!existsSync(resolve(cwd, typed)) && /^(.+?):(\d+)(?::\d+)?$/.exec(typed)) || [];
  const { path, text } = readNamed(project.root, cwd, name);
  const line = number === undefined ? null : Number(number);
  const count = text.replace(/\n$/, "").split("\n").length;
  if (line !== null && (line < 1 || line > count))
    throw new UsageError(
      "no-such-line",
      `${path} has ${plural(count, "line")}, and no line ${line}`,
      "check the number",
    );

  const { origin, closes = [] } = line === null ? {} : closesBehindLine(project, path, line);
  // Only what is shown is worked out, because one file may have a thousand tasks.
  const later = (work: Work, task: Task) => () => explainTask(work, task);
  const tasks =
    line === null
      ? tasksBehindFile(project, path, later)
      : [...new Map(closes.map(({ work, task }) => [task, later(work, task)])).values()];
  const explained = (flags.json ? tasks : tasks.slice(0, MAX_SHOWN)).map((explain) => explain());
  if (flags.json) {
    sayJson({
      path,
      line,
      commit: origin?.commit ?? null,
      tasks: explained.map(({ json }) => json),
    });
    return 0;
  }
  if (origin) {
    const from = origin.commit
      ? `comes from ${shortCommit(origin.commit)} ("${origin.title}")`
      : "is not committed";
    const which = ["No closed task wrote it.", "This task wrote it, as its ledger declares:"][
      tasks.length
    ];
    sayLine(`${path}:${line} ${from}. ${which ?? "One of these tasks wrote it:"}`);
  } else if (tasks.length === 0) sayLine(`No closed task has changed ${path}.`);
  else
    sayLine(
      `${plural(tasks.length, "task")} changed ${path}, newest first, as their ledgers declare:`,
    );
  for (const one of explained) say(`\n${one.text}`);
  if (tasks.length > explained.length)
    say(`\nAnd ${tasks.length - explained.length} more, which \`--json\` lists.`);
  return 0;
};
