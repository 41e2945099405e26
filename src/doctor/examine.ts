import { checkHosts } from "../agents/checks.ts";
import { codeOf, messageOf, UserError } from "../errors.ts";
import { CONFIG } from "../fs/layout.ts";
import { findRoot, requireRoot } from "../fs/root.ts";
import { openRepo, type Repo } from "../git/repo.ts";
import { checkWorkflow } from "../github/checks.ts";
import { isLive } from "../ledger/work.ts";
import { fault, faultFrom, ok, type Result, warning } from "../model/check.ts";
import type { Config } from "../model/config.ts";
import { loadConfig } from "../workspace/config.ts";
import { openProject } from "../workspace/project.ts";
import { findWork } from "../workspace/store/find.ts";
import { checkAttributes, checkGit, checkIgnores, checkSettings } from "./repository.ts";

export interface Check extends Result {
  name: string;
}

/** Looks at all that can be looked at: a fault hides only the checks that need what it broke. */
export async function examine(cwd: string): Promise<Check[]> {
  const checks: Check[] = [];
  const check = async (
    name: string,
    look: () => Result[] | Promise<Result[]>,
  ): Promise<boolean> => {
    const results = await attempt(look);
    checks.push(...results.map((result) => ({ name, ...result })));
    return results.every(({ status }) => status !== "fail");
  };
  const root = findRoot(cwd);
  const repo: Repo | undefined = (await check("git", () => checkGit(openRepo(root ?? cwd))))
    ? openRepo(root ?? cwd)
    : undefined;
  let config: Config | undefined;
  await check("config", async () => {
    try {
      config = await loadConfig(requireRoot(cwd));
    } catch (error) {
      if (root && error instanceof UserError)
        return [fault(error.message, `correct ${CONFIG} in an editor`)];
      throw error;
    }
    return checkSettings(config, repo);
  });
  if (!root) return checks;
  if (repo) {
    await check("ignore", () => checkIgnores(repo));
    await check("attributes", () => checkAttributes(repo));
    if (config) await check("ledger", () => checkLedger(root));
  }
  await check("hooks", () => checkHosts(root));
  if (repo) await check("workflow", () => checkWorkflow(repo));
  const { enabled } = config?.roborev ?? {};
  if (repo && config)
    await check("roborev", async () => [enabled ? await checkRoborev(root) : ok("off")]);
  return checks;
}

async function attempt(look: () => Result[] | Promise<Result[]>): Promise<Result[]> {
  try {
    return await look();
  } catch (error) {
    if (!(error instanceof UserError) && !codeOf(error)) throw error;
    return [faultFrom(messageOf(error), "mend that, and run `sp doctor` again")];
  }
}

async function checkLedger(root: string): Promise<Result[]> {
  const warnings: Result[] = [];
  const project = await openProject(root, (message) =>
    warnings.push(warning(message, "repeat the last sp command")),
  );
  const work = (await findWork(project))?.work;
  const state = work && isLive(work) ? `"${work.plan.title}" is under way` : "no work is under way";
  return warnings.length > 0 ? warnings : [ok(`${state} on ${project.branch}`)];
}

async function checkRoborev(root: string): Promise<Result> {
  const probe = await (await import("../roborev/daemon/probe.ts")).probeRoborev(root);
  return probe.ok ? ok(probe.message) : faultFrom(probe.message, "run `roborev daemon start`");
}
