import type { Preset } from "../model/config.ts";
import type { Risk } from "../model/plan.ts";
import type { WorkQuery } from "../workspace/session.ts";

/** Every flag, checked and converted as flags.ts describes it. */
export interface Flags {
  accept?: string;
  acceptMutants?: string;
  action?: string;
  agent?: string;
  approved?: true;
  base?: string;
  by?: "self" | "agent" | "user";
  defer?: string;
  enforce?: "on" | "off";
  expect?: "fail" | "pass";
  files?: true;
  findings?: string;
  fixed?: true;
  force?: true;
  exceptions?: true;
  github?: true;
  inPlace?: true;
  json?: true;
  last?: number;
  match?: string;
  note?: string;
  out?: string;
  partial?: true;
  peek?: true;
  pr?: number;
  preset?: Preset;
  reason?: string;
  remove?: true;
  risk?: Risk;
  roborev?: true;
  run?: boolean;
  severity?: "critical" | "high" | "medium" | "low";
  shard?: string;
  skip?: string;
  tail?: number;
  task?: string;
  /** The reason given with --no-tdd. */
  tdd?: string;
  testCmd?: string;
  timeout?: number;
  unconfined?: true;
  verdict?: "approve" | "changes";
  waive?: string;
  work?: string;
}

/** One call of a command. */
export interface Call extends WorkQuery {
  args: string[];
  flags: Flags;
  /** The words after `--`. */
  command: string[] | null;
}

/** What each file in commands/ exports. It returns the exit code, or throws a UserError. */
export type Run = (call: Call) => Promise<0 | 1>;
