import { TOOLCHAINS } from "../languages/toolchains/index.ts";

/** One step of a workflow, as it is written in YAML. */
export interface WorkflowStep {
  name?: string;
  id?: string;
  if?: string;
  uses?: string;
  with?: Record<string, string | number | boolean | undefined>;
  env?: Record<string, string>;
  run?: string;
  shell?: string;
  "working-directory"?: string;
  "continue-on-error"?: boolean;
}

/** What a job needs before it can run a project's tests. */
export interface JobSetup {
  runsOn: string | undefined;
  container: unknown;
  services: Record<string, unknown>;
  env: Record<string, string>;
  /** Variables for the tests alone. */
  testEnv: Record<string, string>;
  /** More inputs for the checkout. */
  checkout: WorkflowStep["with"];
  steps: WorkflowStep[];
}

/** The commit that each of GitHub's own actions is pinned to, and its version. */
const PINS = {
  checkout: ["3d3c42e5aac5ba805825da76410c181273ba90b1", "v7.0.1"],
  "upload-artifact": ["bbbca2ddaa5d8feaa63e36b76fdaad77386f024f", "v7.0.0"],
  "download-artifact": ["3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c", "v8.0.1"],
} as const;

/** A step that uses one of GitHub's own actions, pinned to a commit. */
export function official(name: keyof typeof PINS, inputs: WorkflowStep["with"]): WorkflowStep {
  return { uses: `actions/${name}@${PINS[name][0]}`, with: inputs };
}

/** The version that a step's `uses` is pinned to, if sp pinned it. */
export function pinnedVersion(uses: string): string | undefined {
  const isUsed = (commit: string) => uses.endsWith(`@${commit}`);
  const toolchains = TOOLCHAINS.flatMap(({ actions }) => actions ?? []);
  return (
    Object.values(PINS).find(([commit]) => isUsed(commit))?.[1] ??
    toolchains.find(({ commit }) => isUsed(commit))?.version
  );
}

/** `folder` is relative to the top of the repository: "" or a path that ends in a slash. */
export function shell(commands: string[], folder = ""): WorkflowStep {
  return {
    run: commands.join("\n") + (commands.length > 1 ? "\n" : ""),
    "working-directory": folder.slice(0, -1) || undefined,
  };
}
