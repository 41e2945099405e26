import { UserError } from "../../errors.ts";
import type { Project } from "../../workspace/project.ts";
import { Daemon } from "../daemon/client.ts";
import { type Survey, survey } from "../fetch-reviews.ts";
import { localSubject, type OnWork } from "./context.ts";

const GLANCE_MS = 1500;

/** Where the branch stands, if the daemon can say so at once; else why not. It queues nothing. */
export async function glance(
  project: Project,
  on: OnWork | undefined,
): Promise<{ survey?: Survey; problem?: string }> {
  try {
    const daemon = await Daemon.open({}, AbortSignal.timeout(GLANCE_MS));
    return { survey: await survey(daemon, localSubject(project, on)) };
  } catch (error) {
    if (error instanceof UserError) return { problem: error.message };
    throw error;
  }
}
