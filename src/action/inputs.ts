import { statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { getInput } from "@actions/core";
import { UsageError } from "../errors.ts";
import { parseShard } from "../gate/gate.ts";
import type { Shard } from "../gate/plan.ts";
import type { RoborevSource } from "../gate/roborev-check.ts";
import type { RequiredCheck } from "../github/rerun.ts";

const MODES = ["all", "run", "report", "rerun", "review"] as const;

export interface ActionInputs {
  mode: (typeof MODES)[number];
  token: string | undefined;
  cwd: string;
  shard: Shard | undefined;
  results: string;
  base: string | undefined;
  comment: boolean;
  roborev: RoborevSource;
  /** The output of the `review` job. */
  review: string | undefined;
  check: RequiredCheck;
}

export function runnerTemp(): string {
  return process.env.RUNNER_TEMP || tmpdir();
}

export function readInputs(): ActionInputs {
  const input = (name: string) => getInput(name) || undefined;
  const choice = <Value extends string>(
    name: string,
    values: readonly [Value, ...Value[]],
  ): Value => {
    const given = input(name) ?? values[0];
    const value = values.find((allowed) => allowed === given.toLowerCase());
    if (value) return value;
    throw new UsageError(
      "invalid-input",
      `the input \`${name}\` is "${given}"`,
      `it takes one of: ${values.join(", ")}`,
    );
  };
  const [mode, shard] = [choice("mode", MODES), input("shard")];
  if (shard !== undefined && mode !== "run") {
    throw new UsageError(
      "shard-without-run",
      "the input `shard` only works with `mode: run`",
      "set that mode, and add a `report` job to join the shards into one verdict",
    );
  }
  const workspace = process.env.GITHUB_WORKSPACE ?? "";
  const cwd = resolve(workspace, input("working-directory") ?? ".");
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(
      "no-working-directory",
      `there is no folder ${cwd}`,
      "check the input `working-directory`, and run actions/checkout first",
    );
  }
  return {
    mode,
    token: input("github-token"),
    cwd,
    shard: shard === undefined ? undefined : parseShard(shard),
    results: resolve(workspace, input("results") ?? join(runnerTemp(), "sp-results")),
    base: input("base"),
    comment: choice("comment", ["true", "false"]) === "true",
    roborev: {
      url: input("roborev-url"),
      keyId: input("roborev-key-id"),
      key: input("roborev-key"),
    },
    review: input("roborev-review"),
    check: { workflow: input("workflow") ?? "sp.yml", job: input("job") ?? "sp gate" },
  };
}
