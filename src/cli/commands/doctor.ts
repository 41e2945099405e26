import { checkHosts } from "../../agents/checks.ts";
import { examine, type NamedCheck } from "../../doctor/examine.ts";
import { checkWorkflows } from "../../github/checks.ts";
import { tryWorkflow } from "../../github/trial.ts";
import { renderFileKinds } from "../../report/file-kinds.ts";
import { escapeControls, plural } from "../../text.ts";
import type { Run } from "../call.ts";
import { paint, say, sayJson, warn } from "../output.ts";

const COLOURS = { ok: "green", warn: "yellow", fail: "red" } as const;
const STATUS_WIDTH = 6;
const NAME_WIDTH = 12;

export const run: Run = async ({ cwd, flags }) => {
  if (flags.files) return showFiles(cwd, flags.json);
  const trial = {
    unconfined: flags.unconfined ?? false,
    onProgress: (title: string) => warn(`Trying ${escapeControls(title)}`),
  };
  const checks = await examine(cwd, {
    checkHosts,
    checkWorkflows,
    tryWorkflow: flags.run ? (repo, config) => tryWorkflow(repo, config, trial) : undefined,
  });
  const failures = checks.filter(({ status }) => status === "fail").length;
  const warnings = checks.filter(({ status }) => status === "warn").length;
  const total = `${plural(failures, "problem")}, ${plural(warnings, "warning")}.`;
  if (flags.json) sayJson({ ok: failures === 0, checks });
  else say([...checks.map(formatRow), "", total].join("\n"));
  return failures === 0 ? 0 : 1;
};

async function showFiles(cwd: string, asJson = false): Promise<0> {
  const { filesByKind } = await import("../../doctor/files.ts");
  const files = filesByKind(cwd);
  if (asJson) sayJson(files);
  else say(renderFileKinds(files));
  return 0;
}

function formatRow({ name, status, message, fix }: NamedCheck): string {
  const label = paint(COLOURS[status], status.padEnd(STATUS_WIDTH)) + name.padEnd(NAME_WIDTH);
  const text = fix ? `${message}\nFix: ${fix}` : message;
  return label + text.replaceAll("\n", `\n${" ".repeat(STATUS_WIDTH + NAME_WIDTH)}`);
}
