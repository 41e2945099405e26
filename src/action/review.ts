import { setOutput } from "@actions/core";
import * as z from "zod/mini";
import type { Facts } from "../gate/facts.ts";
import type { Verdict } from "../gate/judge.ts";
import { type CiSource, needsCiReview, runCiReview } from "../gate/roborev-review.ts";
import { RoborevFinding } from "../model/roborev.ts";
import { CI_JOB } from "../roborev/ci/combine.ts";
import { CiReview } from "../roborev/ci/review.ts";
import { tryParseJson } from "../roborev/daemon/http.ts";
import { describeFinding } from "../roborev/findings/describe.ts";
import { bulleted, plural } from "../text.ts";
import { type ActionInputs, runnerTemp } from "./inputs.ts";
import { annotate, log } from "./log.ts";
import type { Destination } from "./publish.ts";

/** Keeps what the comment remembers to a small part of its size limit. */
const MAX_REMEMBERED_BYTES = 20_000;

/**
 * The `review` job. Its result is a job output and not an artifact, because the job that runs the
 * pull request's code could upload an artifact of any name.
 */
export async function reviewJob(facts: Facts): Promise<0 | 1> {
  if (!needsCiReview(facts)) {
    log("There is nothing to review, or the base branch does not set `roborev.ci: review`.");
    return 0;
  }
  const review = await runCiReview(facts, { temp: runnerTemp(), log });
  setOutput("review", JSON.stringify(review));
  const { failure, findings } = review;
  if (failure) {
    annotate({ level: "warn", title: "roborev could not review the change", message: failure });
    return 1;
  }
  // Whether a finding blocks is for the `report` job to say, which knows the waivers.
  log(
    bulleted(`roborev has ${plural(findings.length, "finding")}.`, findings.map(describeFinding)),
  );
  return 0;
}

/** In `all` mode this runs the review, so call it before any of the pull request's code runs. */
export async function ciSource(
  facts: Facts,
  inputs: ActionInputs,
  { conversation, project = "" }: Destination,
): Promise<CiSource> {
  const runsHere = inputs.mode === "all" && !inputs.review && !inputs.roborev.url;
  const review =
    runsHere && needsCiReview(facts)
      ? await runCiReview(facts, { temp: runnerTemp(), log })
      : CiReview.safeParse(tryParseJson(inputs.review ?? "")).data;
  const readEarlier = async () => {
    const memory = await conversation?.recall(project);
    return z.array(RoborevFinding).safeParse(tryParseJson(memory ?? "")).data ?? [];
  };
  return { review, readEarlier };
}

/** The blocking findings of the review in CI, for the comment to keep until the next run. */
export function memoryOf({ roborev }: Verdict): string | undefined {
  const own = roborev?.findings.filter(({ job, blocking }) => job === CI_JOB && blocking) ?? [];
  const kept = own
    .toSorted((a, b) => Number(b.state === "open") - Number(a.state === "open"))
    .map(({ id, severity, problem, location, anchor, state, commit }) => {
      return { id, severity, problem: problem.slice(0, 200), location, anchor, state, commit };
    });
  while (Buffer.byteLength(JSON.stringify(kept)) > MAX_REMEMBERED_BYTES) kept.pop();
  return kept.length > 0 ? JSON.stringify(kept) : undefined;
}
