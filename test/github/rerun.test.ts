import { describe, expect, test } from "vitest";
import { Scenario, scratchFolder } from "../../examples/scenario.mjs";
import { FakeGitHub } from "./fake-github.ts";
import { runAction } from "./runner.ts";

const HEAD = "a".repeat(40);
const PULL = {
  number: 7,
  user: { login: "author" },
  head: { sha: HEAD },
  base: { ref: "main", sha: "b".repeat(40) },
};
const COMMENTED = { event: "issue_comment", payload: { issue: { number: 7 } } };

/** The head's run has over 100 jobs, and another pull request has a newer run on that commit. */
async function checked(status, jobStatus = status) {
  const github = await FakeGitHub.start(PULL);
  const run = (id, number) => ({
    id,
    status,
    head_sha: HEAD,
    event: "pull_request",
    pull_requests: [{ number }],
  });
  github.runs = [run(2, 8), run(1, 7)];
  github.jobs = Array.from({ length: 100 }, (_, id) => ({
    id,
    run_id: 1,
    name: `sp run ${id}`,
    status: "completed",
  }));
  github.jobs.push({ id: 500, run_id: 1, name: "sp gate", status: jobStatus });
  const rerun = (options) =>
    runAction(new Scenario(scratchFolder()), {
      github,
      event: "pull_request_review",
      ...options,
      inputs: { mode: "rerun", ...options?.inputs },
    });
  return { github, rerun, posts: () => github.requests.filter((line) => line.startsWith("POST")) };
}

describe("after an approval or an override", () => {
  test("the report job runs again, once it has ended, and no other job does", async () => {
    const { github, rerun, posts } = await checked("in_progress");
    const statuses = ["in_progress", "completed"];
    github.onJobsListed = () => {
      github.runs[1].status = statuses.shift() ?? "completed";
    };
    expect((await rerun(COMMENTED)).code).toBe(0);
    expect(posts()).toEqual(["POST /repos/acme/library/actions/jobs/500/rerun"]);
    expect(github.requests.filter((line) => line.endsWith("/runs"))).toHaveLength(2);
  });

  test("a report job that has not started yet is left alone", async () => {
    const { rerun, posts } = await checked("in_progress", "queued");
    expect([await rerun(), posts()]).toMatchObject([
      { code: 0, log: expect.stringContaining("has not started yet") },
      [],
    ]);
  });

  test("with a fork's read-only token, a warning names the workaround", async () => {
    const { github, rerun } = await checked("completed");
    github.readOnly = true;
    expect(await rerun()).toMatchObject({
      code: 0,
      warnings: [expect.stringContaining("/sp recheck")],
    });
  });

  const by = (login, action, body = "/sp recheck") => ({
    event: "issue_comment",
    payload: {
      issue: { number: 7 },
      action,
      sender: { login },
      comment: { user: { login }, body },
    },
  });
  const reviewed = (action, state) => ({
    payload: { pull_request: PULL, action, review: { user: { login: "colleague" }, state } },
  });

  test.each([
    ["stranger", "failure", 0],
    ["author", "success", 0],
    ["author", "failure", 1],
    ["colleague", "success", 1],
  ])("a recheck by %s after a %s spends %i attempts", async (login, conclusion, attempts) => {
    const { github, rerun, posts } = await checked("completed");
    github.permissions.author = "read";
    github.jobs.at(-1).conclusion = conclusion;
    expect((await rerun(by(login, "created"))).code).toBe(0);
    expect(posts()).toHaveLength(attempts);
  });

  test.each([
    ["a dismissed approval", reviewed("dismissed", "dismissed"), 1],
    ["a deleted override", by("colleague", "deleted", `/sp override ${HEAD} urgent`), 1],
    ["a new approval", reviewed("submitted", "approved"), 0],
  ])(
    "when a pass is too old to re-run, only a withdrawal fails it: %s",
    async (_, event, failures) => {
      const { github, rerun } = await checked("completed");
      github.jobs.at(-1).conclusion = "success";
      const message = "Unable to retry this workflow run because it was created over a month ago";
      github.fail(/POST .*rerun/, 403, { message });
      expect(await rerun(event)).toMatchObject({
        code: failures,
        warnings: [],
        errors: Array(failures).fill(expect.stringContaining("30 days")),
      });
      const failed = { sha: HEAD, context: "sp gate", state: "failure" };
      expect(github.statuses).toMatchObject(Array(failures).fill(failed));
    },
  );

  test.each([
    ["PR 8: Cap fees", "PR 7: An earlier title"],
    ["Cap fees in the release", "Cap fees"],
  ])("of a branch's two pull requests, the run %j is left alone", async (other, own) => {
    const { github, rerun, posts } = await checked("completed");
    github.pull = { ...PULL, title: "Cap fees" };
    for (const run of github.runs) {
      run.display_title = run.id === 1 ? own : other;
      run.pull_requests = [{ number: 8 }, { number: 7 }];
    }
    expect((await rerun(COMMENTED)).code).toBe(0);
    expect(posts()).toEqual(["POST /repos/acme/library/actions/jobs/500/rerun"]);
  });

  test("a missing job is named in the error", async () => {
    const { rerun } = await checked("completed");
    expect(await rerun({ inputs: { job: "gate" } })).toMatchObject({
      code: 1,
      errors: [expect.stringContaining('no job named "gate"')],
    });
  });
});
