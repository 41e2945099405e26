import { type Check, examine } from "../../doctor/examine.ts";
import { plural } from "../../text.ts";
import type { Run } from "../call.ts";
import { type Colour, paint, say, sayJson } from "../output.ts";

const COLOURS: Record<Check["status"], Colour> = { ok: "green", warn: "yellow", fail: "red" };
const NAME_WIDTH = 12;

export const run: Run = async ({ cwd, flags }) => {
  const checks = await examine(cwd);
  const count = (status: Check["status"]) =>
    checks.filter((check) => check.status === status).length;
  const faults = count("fail");
  if (flags.json) sayJson({ ok: faults === 0, checks });
  else
    say(
      `${checks.map(rowOf).join("\n")}\n\n${plural(faults, "fault")}, ${plural(count("warn"), "warning")}.`,
    );
  return faults === 0 ? 0 : 1;
};

function rowOf({ name, status, message, fix }: Check): string {
  const text = (fix ? `${message}\nFix: ${fix}` : message).replaceAll(
    "\n",
    `\n${" ".repeat(6 + NAME_WIDTH)}`,
  );
  return `${paint(COLOURS[status], status.padEnd(6))}${name.padEnd(NAME_WIDTH)}${text}`;
}
