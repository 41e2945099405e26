import { mainCheckout } from "../../git/commits.ts";
import { openRepo } from "../../git/repo.ts";
import { Daemon } from "./client.ts";
import { addressOf } from "./http.ts";

const PROBE_MS = 1800;

/** Describes this machine's daemon, or throws if sp cannot read this repository's jobs from it. */
export async function probeRoborev(root: string): Promise<string> {
  const daemon = await Daemon.open({}, AbortSignal.timeout(PROBE_MS));
  const { jobs } = await daemon.newestJobs({ repo: mainCheckout(openRepo(root)) }, 1);
  const { connection } = daemon;
  const unused =
    jobs.length === 0
      ? "; it has reviewed nothing here yet (`roborev init` installs its hook)"
      : "";
  return `roborev ${connection.version} answers at ${addressOf(connection)}${unused}`;
}
