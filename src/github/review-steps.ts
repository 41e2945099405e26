// The steps that install roborev and its agent in the job for `roborev.ci: review`.
import { shell, type WorkflowStep } from "./steps.ts";

/** The version that sp has been run against. */
const ROBOREV_VERSION = "0.55.0";
const RELEASES = "https://github.com/kenn-io/roborev/releases/download";

export interface ReviewAgent {
  /** Its npm package. */
  package: string;
  /** The repository's secret that holds its key. */
  secret: string;
  /** The variables in which it looks for the key. */
  variables: string[];
}

const AGENTS: Record<string, ReviewAgent> = {
  codex: {
    package: "@openai/codex",
    secret: "OPENAI_API_KEY",
    variables: ["OPENAI_API_KEY", "CODEX_API_KEY"],
  },
  "claude-code": {
    package: "@anthropic-ai/claude-code",
    secret: "ANTHROPIC_API_KEY",
    variables: ["ANTHROPIC_API_KEY"],
  },
  gemini: {
    package: "@google/gemini-cli",
    secret: "GEMINI_API_KEY",
    variables: ["GEMINI_API_KEY"],
  },
};

/** The agent that roborev's settings name, if sp knows how to install it. Codex is its default. */
export function reviewAgent(settings: Record<string, unknown>): ReviewAgent | undefined {
  const name = String(settings.review_agent || settings.agent || "codex");
  return new Map(Object.entries(AGENTS)).get(name === "claude" ? "claude-code" : name);
}

/** These go before the checkout, so that no file of the pull request can steer them. */
export function installSteps(agent: ReviewAgent | undefined): WorkflowStep[] {
  const roborev = {
    name: "Install roborev",
    env: { VERSION: ROBOREV_VERSION, RELEASES },
    ...shell([
      'mkdir "$RUNNER_TEMP/roborev" && cd "$RUNNER_TEMP/roborev"',
      'archive="roborev_${VERSION}_linux_amd64.tar.gz"',
      'curl -fsSL -O "$RELEASES/v$VERSION/$archive" -O "$RELEASES/v$VERSION/SHA256SUMS"',
      "sha256sum --check --ignore-missing SHA256SUMS",
      'tar -xzf "$archive"',
      "sudo install roborev /usr/local/bin/",
    ]),
  };
  if (!agent) return [roborev];
  return [
    roborev,
    { name: "Install its agent", ...shell([`npm install --global ${agent.package}`]) },
  ];
}

export function keyVariables(agent: ReviewAgent | undefined): WorkflowStep["env"] {
  const secret = `\${{ secrets.${agent?.secret} }}`;
  return agent && Object.fromEntries(agent.variables.map((name) => [name, secret]));
}
