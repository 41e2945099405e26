import { expect, test, vi } from "vitest";
import { Scenario } from "../../examples/scenario.mjs";
import { journalPath, LEDGERS } from "../../src/fs/layout.ts";
import { appendToJournal } from "../../src/workspace/store/journal.ts";

// Windows refuses to truncate through a descriptor that was opened for appending.
vi.mock("node:fs", async (original) => {
  const fs = await original();
  const appending = new Set();
  return {
    ...fs,
    openSync(path, flags, mode) {
      const fd = fs.openSync(path, flags, mode);
      appending[String(flags).startsWith("a") ? "add" : "delete"](fd);
      return fd;
    },
    ftruncateSync(fd, size) {
      if (appending.has(fd)) throw new Error("EPERM: operation not permitted, ftruncate");
      fs.ftruncateSync(fd, size);
    },
  };
});

test("events that cannot be published are taken back out of the journal, also on Windows", () => {
  const project = Scenario.empty({ [LEDGERS]: "a file in the folder's place" });
  appendToJournal(project.dir, "work", [{ type: "first" }]);
  const publish = () => appendToJournal(project.dir, "work", [{ type: "next" }], { publish: true });
  expect(publish).toThrow(/ledger/);
  expect(project.read(journalPath("work"))).toBe('{"type":"first"}\n');
});
