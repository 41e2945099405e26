import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setOutput, summary } from "@actions/core";
import { messageOf } from "../errors.ts";
import type { Verdict } from "../gate/judge.ts";
import { annotationsOf } from "../report/annotations.ts";
import { renderTerminal } from "../report/terminal.ts";
import { renderFailure, renderVerdict, type Setting } from "../report/verdict.ts";
import { findingsAt } from "../report/wording.ts";
import { runnerTemp } from "./inputs.ts";
import { annotate, log, warn } from "./log.ts";
import type { Thread } from "./conversation.ts";

/** GitHub drops a summary of over 1 MiB. */
const SUMMARY_LIMIT = 1_000_000;

/** Where a verdict goes. It fills in as the job learns more, so that a failure at any point reaches what it can. */
export interface Audience extends Omit<Setting, "limit"> {
  thread?: Thread;
}

export async function publishVerdict(verdict: Verdict, audience: Audience): Promise<void> {
  const render = (limit: number) => renderVerdict(verdict, { ...audience, limit });
  const report = render(SUMMARY_LIMIT);
  log(renderTerminal(verdict));
  // The report job says all this again, with the rest.
  if (verdict.rules !== "commands")
    annotationsOf(verdict, audience.project ?? "").forEach(annotate);
  const folder = mkdtempSync(join(runnerTemp(), "sp-report-"));
  const [json, markdown] = [join(folder, "verdict.json"), join(folder, "report.md")];
  writeFileSync(json, `${JSON.stringify(verdict, null, 2)}\n`);
  writeFileSync(markdown, `${report}\n`);
  const [blocks, warnings] = [
    findingsAt(verdict, "block").length,
    findingsAt(verdict, "warn").length,
  ];
  for (const [name, value] of Object.entries({
    verdict: verdict.verdict,
    blocks,
    warnings,
    json,
    markdown,
  }))
    setOutput(name, value);
  if (verdict.rules !== "commands" || blocks > 0) await summarise(report);
  await audience.thread?.post(audience.project ?? "", render);
}

/** An older commit's "may merge" must not stay up when this one could not be judged. */
export async function publishFailure(message: string, audience: Audience): Promise<void> {
  const render = (limit: number) => renderFailure(message, { ...audience, limit });
  annotate({ level: "block", title: "sp gate could not run", message });
  await summarise(render(SUMMARY_LIMIT));
  await audience.thread?.post(audience.project ?? "", render);
  setOutput("verdict", "blocked");
}

async function summarise(report: string): Promise<void> {
  await summary
    .addRaw(report, true)
    .write()
    .catch((error) => warn(`The job's summary was not written: ${messageOf(error)}`));
}
