import { COPY } from "../fs/layout.ts";
import type { Host } from "./hosts.ts";
import type { Markers } from "./marked-block.ts";
import { PRIMER } from "./primer.ts";

export const INSTRUCTION_MARKERS: Markers = ["<!-- sp:begin -->", "<!-- sp:end -->"];

const WITHOUT_SKILLS = `If you have no such skills, a feature goes like this:

1. Ask what is unclear, then write a spec: a title, \`Status: draft\`, \`## Goal\`,
   \`## Requirements\` (\`- R1: ...\`) and \`## Acceptance\` (\`- A1 (R1): ...\`).
   Run \`sp spec check <spec>\`.
2. Write a plan: a title, \`Status: draft\`, \`Spec: <path>\` and \`Test command:\`, then tasks
   such as \`## Task 1: <title>\`, each with \`Covers:\`, \`Files:\`, \`Verify:\` and
   \`Done when:\`. Run \`sp plan check <plan>\`.
3. Once the user approves both, set \`Status: approved\` in each, and run \`sp start <plan>\`.
4. Run \`sp next\` and follow its steps, until every task is closed. Finish as above, then
   ask the user how to integrate.`;

/** sp's part of an instruction file that these hosts read. */
export function instructionsFor(hosts: Host[]): string {
  const fallback = hosts.some((host) => host.hooks)
    ? ` If \`sp\` is not on the PATH, use \`node ${COPY}/sp.cjs\`.`
    : "";
  const parts = [
    "## Working with sp",
    `Run \`sp status\` when you start, and whenever you have lost context.${fallback}`,
    PRIMER,
    hosts.every((host) => host.skills) ? [] : WITHOUT_SKILLS,
  ];
  return `\n${parts.flat().join("\n\n")}\n`;
}
