import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setOutput, summary } from "@actions/core";
import { messageOf } from "../errors.ts";
import type { Facts } from "../gate/facts.ts";
import type { Verdict } from "../gate/judge.ts";
import { annotationsOf } from "../report/annotations.ts";
import type { FileUrl } from "../report/function-list.ts";
import { renderTerminal } from "../report/terminal.ts";
import { type ReportOptions, renderFailure, renderVerdict } from "../report/verdict.ts";
import { findingsAt } from "../report/wording.ts";
import type { Conversation } from "./conversation.ts";
import { runnerTemp } from "./inputs.ts";
import { annotate, log, warn } from "./log.ts";

/** GitHub drops a summary of over 1 MiB. */
const SUMMARY_LIMIT = 1_000_000;

/**
 * Where the report goes. The job fills this in as it learns more, so that a failure at any point
 * is reported in every place known so far.
 */
export interface Destination extends Omit<ReportOptions, "limit"> {
  conversation?: Conversation;
}

/**
 * Links each changed file at the pull request's head. Line numbers come from the commit that was
 * tested, so a file that differs there, as it may in a test merge, is linked at that commit.
 */
export function fileUrls(repositoryUrl: string, { repo, head, checkout }: Facts): FileUrl {
  const blobsAtHead = new Map(head.changes.map(({ path, after }) => [path, after?.blob]));
  const urls = checkout.changes.map(({ path, after }): [string, string] => {
    const { commit } = blobsAtHead.get(path) === after?.blob ? head : checkout;
    const encoded = (repo.prefix + path).split("/").map(encodeURIComponent).join("/");
    // A parenthesis could end a Markdown link.
    return [
      path,
      `${repositoryUrl}/blob/${commit}/${encoded.replaceAll("(", "%28").replaceAll(")", "%29")}`,
    ];
  });
  const byPath = new Map(urls);
  return (path) => byPath.get(path);
}

export async function publishVerdict(
  verdict: Verdict,
  destination: Destination,
  memory?: string,
): Promise<void> {
  const render = (limit: number) => renderVerdict(verdict, { ...destination, limit });
  const report = render(SUMMARY_LIMIT);
  log(renderTerminal(verdict));
  // A `run` job adds no annotations, since the `report` job would repeat them.
  if (verdict.rules !== "commands")
    annotationsOf(verdict, destination.project ?? "").forEach(annotate);
  const folder = mkdtempSync(join(runnerTemp(), "sp-report-"));
  const [json, markdown] = [join(folder, "verdict.json"), join(folder, "report.md")];
  writeFileSync(json, `${JSON.stringify(verdict, null, 2)}\n`);
  writeFileSync(markdown, `${report}\n`);
  const blocks = findingsAt(verdict, "block").length;
  const warnings = findingsAt(verdict, "warn").length;
  const outputs = { verdict: verdict.verdict, blocks, warnings, json, markdown };
  for (const [name, value] of Object.entries(outputs)) setOutput(name, value);
  if (verdict.rules !== "commands" || blocks > 0) await writeSummary(report);
  await destination.conversation?.post(destination.project ?? "", render, memory);
}

/** Replaces the comment too, so that an older commit's pass is not taken for this one's. */
export async function publishFailure(message: string, destination: Destination): Promise<void> {
  const render = (limit: number) => renderFailure(message, { ...destination, limit });
  annotate({
    level: destination.isAdvice ? "warn" : "block",
    title: "sp gate could not run",
    message,
  });
  await writeSummary(render(SUMMARY_LIMIT));
  await destination.conversation?.post(destination.project ?? "", render);
  setOutput("verdict", destination.isAdvice ? "pass" : "blocked");
}

async function writeSummary(report: string): Promise<void> {
  await summary
    .addRaw(report, true)
    .write()
    .catch((error) => warn(`The job's summary was not written: ${messageOf(error)}`));
}
