/** How one host wants each decision worded. */
export interface Adapter {
  context: (text: string) => object;
  deny: (reason: string) => object;
  /** Left out where silence allows: there, an explicit "allow" would skip the user's own permission prompt. */
  allow?: object;
  /** Sends the agent back to work when it tries to stop. */
  hold: (reason: string) => object;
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
  hold: (reason) => ({ decision: "block", reason }),
};

const gemini: Adapter = {
  context: claude.context,
  deny: (reason) => ({ decision: "deny", reason }),
  hold: (reason) => ({ decision: "deny", reason }),
};

const cursor: Adapter = {
  context: (text) => ({ additional_context: text }),
  deny: (reason) => ({ permission: "deny", agent_message: reason, user_message: reason }),
  allow: { permission: "allow" },
  hold: (reason) => ({ followup_message: reason }),
};

const copilot: Adapter = {
  context: (additionalContext) => ({ additionalContext }),
  deny: (permissionDecisionReason) => ({ permissionDecision: "deny", permissionDecisionReason }),
  hold: claude.hold,
};

export const ADAPTERS = new Map(Object.entries({ claude, codex: claude, gemini, cursor, copilot }));
