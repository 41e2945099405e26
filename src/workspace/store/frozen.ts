import type { Evidence, Task, Work } from "../../ledger/work.ts";

// A work as the cache holds it. Evidence is most of its size and is seldom wanted, so each task's is kept as bytes
// behind the rest, and parsed only when something asks for it.

interface Frozen {
  work: Work;
  lengths: number[];
}

const unparsed = new WeakMap<Task, () => Buffer>();

const ON_DEMAND = {
  configurable: true,
  get(this: Task): Evidence {
    const value: Evidence = JSON.parse(String(unparsed.get(this)?.()));
    unparsed.delete(this);
    Object.defineProperty(this, "evidence", { value, enumerable: true });
    return value;
  },
};

export function freeze(work: Work): { value: Frozen; extra: Buffer[] } {
  const extra = work.tasks.map(
    (task) => unparsed.get(task)?.() ?? Buffer.from(JSON.stringify(task.evidence)),
  );
  const tasks = work.tasks.map(({ ...task }) => Object.assign(task, { evidence: undefined }));
  return {
    value: { work: { ...work, tasks }, lengths: extra.map((bytes) => bytes.length) },
    extra,
  };
}

/** Undefined if the bytes were cut short. */
export function thaw({ work, lengths }: Frozen, extra: Buffer): Work | undefined {
  let offset = 0;
  work.tasks.forEach((task, index) => {
    const start = offset;
    const end = start + (lengths[index] ?? 0);
    unparsed.set(task, () => extra.subarray(start, end));
    Object.defineProperty(task, "evidence", ON_DEMAND);
    offset = end;
  });
  return offset === extra.length ? work : undefined;
}
