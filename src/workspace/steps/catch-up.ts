import { join } from "node:path";
import { LEDGERS, ledgerPath } from "../../fs/layout.ts";
import { listFolder } from "../../fs/read.ts";
import { planOf } from "../../ledger/work.ts";
import { cached } from "../cache.ts";
import type { Session } from "../session.ts";
import { record } from "../store/record.ts";

/**
 * Records which of the plan's tasks other pull requests have done, after a merge or a rebase has
 * brought in their ledgers. Those are read only when the list of ledgers has changed.
 */
export async function catchUp(session: Session): Promise<Session> {
  const { project, work } = session;
  if (work.plan.path === null || work.abandoned) return session;
  const { root } = project;
  const others = listFolder(join(root, LEDGERS)).filter((id) => id !== work.id);
  const recorded = work.tasks.map(({ shippedIn }) => shippedIn ?? "");
  if (others.length === 0 && !recorded.some(Boolean)) return session;
  const key = JSON.stringify([work.id, work.syncs.length, recorded, others]);
  const shipped = await cached(root, "shipped", key, async (inputs) => {
    const { otherWorksOn } = await import("./start-plan.ts");
    const { withShipped } = await import("../../ledger/rules/earlier-work.ts");
    const works = otherWorksOn(root, work.plan, work.id);
    inputs.watch(...works.map(({ id }) => join(root, ledgerPath(id))));
    return withShipped(planOf(work), works, work).tasks.map(({ shippedIn }) => shippedIn ?? "");
  });
  // A task that was begun here since the answer was stored stays this work's own.
  const wanted = work.tasks.map(({ tally, ruling, shippedIn }, index) =>
    !shippedIn && (tally.runs > 0 || ruling) ? "" : shipped[index],
  );
  if (wanted.join() === recorded.join()) return session;
  const updated = await record(project, session, (current) => {
    const { rules, sha, specSha, syncs } = current;
    const { tasks, ...rest } = planOf(current);
    const plan = {
      ...rest,
      tasks: tasks.map((task, index) => ({ ...task, shippedIn: wanted[index] || undefined })),
    };
    const saw = syncs.map(({ id }) => id);
    return { drafts: [{ type: "sync", plan, rules, sha, specSha, reason: null, saw }] };
  });
  return { ...session, work: updated };
}
