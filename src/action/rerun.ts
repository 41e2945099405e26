import { Refusal, UsageError } from "../errors.ts";
import type { Trigger } from "../github/rerun.ts";
import type { WorkflowEvent } from "./event.ts";
import type { ActionInputs } from "./inputs.ts";
import { log, warn } from "./log.ts";

export async function rerun({ check }: ActionInputs, event: WorkflowEvent): Promise<0> {
  const number = (event.pull_request ?? event.issue)?.number;
  if (number === undefined)
    throw new UsageError(
      "rerun-without-pull-request",
      "`mode: rerun` needs an event about a pull request",
      "start this workflow on `pull_request_review` or `issue_comment`",
    );
  const api = await event.openApi();
  if (!api)
    throw new UsageError(
      "no-github-token",
      "`mode: rerun` needs a token",
      "set the input `github-token`",
    );
  const [{ rerunCheck }, { ApiError, isDenied }] = await Promise.all([
    import("../github/rerun.ts"),
    import("../github/api.ts"),
  ]);
  api.isEssential = true;
  try {
    log(await rerunCheck(api, triggerOf(event, number), check));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const fix = isDenied(error)
      ? `check that ${check.workflow} exists, and that this job has \`actions: write\``
      : "comment `/sp recheck` to try again";
    const problem = `"${check.job}" could not be re-run: ${error.message}`;
    // On a fork's pull request a review gets a read-only token, but a comment does not.
    const mayBeFork = error.status === 403 && event.pull_request;
    if (!mayBeFork) throw new Refusal("rerun-failed", problem, fix);
    warn(`${problem}; ${fix}. On a fork's pull request, comment \`/sp recheck\`.`);
  }
  return 0;
}

function triggerOf({ action, sender, review, comment }: WorkflowEvent, number: number): Trigger {
  const people = [sender, review?.user, comment?.user].flatMap((user) => user?.login ?? []);
  const isApproval = action === "submitted" && review?.state === "approved";
  const isOverride = action === "created" && /^\/sp\s+override\b/i.test(comment?.body ?? "");
  return { number, people: [...new Set(people)], onlyGrants: isApproval || isOverride };
}
