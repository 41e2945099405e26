/** The JSON that one agent host expects for each decision. */
export interface Adapter {
  context: (text: string) => object;
  deny: (reason: string) => object;
  /** Omitted if no reply means "allow", where saying so would skip the permission prompt. */
  allow?: object;
  /** Sends the agent back to work when it tries to stop. */
  blockStop: (reason: string) => object;
}

const claude: Adapter = {
  context: (additionalContext) => ({
    hookSpecificOutput: { hookEventName: "SessionStart", additionalContext },
  }),
  deny: (permissionDecisionReason) => ({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason,
    },
  }),
  blockStop: (reason) => ({ decision: "block", reason }),
};

const gemini: Adapter = {
  context: claude.context,
  deny: (reason) => ({ decision: "deny", reason }),
  blockStop: (reason) => ({ decision: "deny", reason }),
};

const cursor: Adapter = {
  context: (text) => ({ additional_context: text }),
  deny: (reason) => ({ permission: "deny", agent_message: reason, user_message: reason }),
  allow: { permission: "allow" },
  blockStop: (reason) => ({ followup_message: reason }),
};

const copilot: Adapter = {
  context: (additionalContext) => ({ additionalContext }),
  deny: (permissionDecisionReason) => ({ permissionDecision: "deny", permissionDecisionReason }),
  blockStop: claude.blockStop,
};

export const ADAPTERS = new Map(Object.entries({ claude, codex: claude, gemini, cursor, copilot }));
