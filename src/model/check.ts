/** The result of one check of `sp doctor`. Only `fail` means that sp or the gate will not work. */
export interface Check {
  status: "ok" | "warn" | "fail";
  message: string;
  /** Null when there is nothing to fix. */
  fix: string | null;
}

export const ok = (message: string): Check => ({ status: "ok", message, fix: null });
export const warning = (message: string, fix: string): Check => ({ status: "warn", message, fix });
export const failure = (message: string, fix: string): Check => ({ status: "fail", message, fix });
