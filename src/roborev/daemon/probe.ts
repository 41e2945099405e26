import { mainCheckout } from "../../git/commits.ts";
import { openRepo } from "../../git/repo.ts";
import { Daemon } from "./client.ts";
import { addressOf, Unavailable } from "./http.ts";

const PROBE_MS = 1800;

/** Whether this machine's daemon answers, and lets sp read this repository's jobs. It changes nothing. */
export async function probeRoborev(root: string): Promise<{ ok: boolean; message: string }> {
  try {
    const daemon = await Daemon.open({}, AbortSignal.timeout(PROBE_MS));
    const { jobs } = await daemon.newestJobs({ repo: mainCheckout(openRepo(root)) }, 1);
    const { connection } = daemon;
    const unused =
      jobs.length === 0
        ? "; it has reviewed nothing here yet (`roborev init` installs its hook)"
        : "";
    return {
      ok: true,
      message: `roborev ${connection.version} answers at ${addressOf(connection)}${unused}`,
    };
  } catch (error) {
    if (error instanceof Unavailable) return { ok: false, message: error.message };
    throw error;
  }
}
