import { codeOf, messageOf, UserError } from "../errors.ts";
import { findRoot, requireRoot } from "../fs/root.ts";
import { openRepo, type Repo } from "../git/repo.ts";
import { isLive } from "../ledger/work.ts";
import { type Check, failure, ok, warning } from "../model/check.ts";
import type { Config } from "../model/config.ts";
import { probeRoborev } from "../roborev/daemon/probe.ts";
import { loadConfig } from "../workspace/config.ts";
import { openProject } from "../workspace/project.ts";
import { findWork } from "../workspace/store/find.ts";
import { checkAttributes, checkGit, checkIgnores, checkSettings } from "./repository.ts";

export interface NamedCheck extends Check {
  name: string;
}

/** The checks from folders that this one may not import. */
interface IntegrationChecks {
  checkHosts: (root: string) => Check[];
  checkWorkflows: (repo: Repo, config: Config | undefined) => Check[];
  /** Only for `--run`. */
  tryWorkflow?: (repo: Repo, config: Config) => Promise<Check[]>;
}

/** Runs every check that it can. A failure skips only the checks that depend on what failed. */
export async function examine(cwd: string, integrations: IntegrationChecks): Promise<NamedCheck[]> {
  const checks: NamedCheck[] = [];
  const add = async (name: string, run: () => Check[] | Promise<Check[]>): Promise<boolean> => {
    let results: Check[];
    try {
      results = await run();
    } catch (error) {
      results = [failureFrom(error)];
    }
    checks.push(...results.map((result) => ({ name, ...result })));
    return results.every(({ status }) => status !== "fail");
  };
  const root = findRoot(cwd);
  const gitWorks = await add("git", () => checkGit(openRepo(root ?? cwd)));
  const repo = gitWorks ? openRepo(root ?? cwd) : undefined;
  let config: Config | undefined;
  await add("config", async () => {
    config = await loadConfig(requireRoot(cwd));
    return checkSettings(config, repo);
  });
  if (!root) return checks;
  if (repo) {
    await add("ignore", () => checkIgnores(repo));
    await add("attributes", () => checkAttributes(repo));
    if (config) await add("ledger", () => checkLedger(root));
  }
  await add("hooks", () => integrations.checkHosts(root));
  if (repo) await add("workflow", () => integrations.checkWorkflows(repo, config));
  if (repo && config) {
    const { enabled } = config.roborev;
    await add("roborev", async () => [ok(enabled ? await probeRoborev(root) : "off")]);
    const [{ tryWorkflow }, settings] = [integrations, config];
    if (tryWorkflow) await add("run", () => tryWorkflow(repo, settings));
  }
  return checks;
}

/** Turns an error that the user can fix into a failed check. A bug in sp is thrown again. */
function failureFrom(error: unknown): Check {
  const fallback = "fix that, and run `sp doctor` again";
  if (error instanceof UserError) return failure(error.problem, error.fix || fallback);
  if (codeOf(error)) return failure(messageOf(error), fallback);
  throw error;
}

async function checkLedger(root: string): Promise<Check[]> {
  const warnings: Check[] = [];
  const project = await openProject(root, (message) =>
    warnings.push(warning(message, "repeat the last sp command")),
  );
  const work = (await findWork(project))?.work;
  const subject = work && isLive(work) ? `"${work.plan.title}"` : "no work";
  return warnings.length > 0 ? warnings : [ok(`${subject} is in progress on ${project.branch}`)];
}
