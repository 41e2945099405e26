/** One thing that the doctor looked at. Only `fail` means that sp or the gate will not work. */
export interface Result {
  status: "ok" | "warn" | "fail";
  message: string;
  /** Null when there is nothing to mend. */
  fix: string | null;
}

export const ok = (message: string): Result => ({ status: "ok", message, fix: null });
export const warning = (message: string, fix: string): Result => ({ status: "warn", message, fix });
export const fault = (message: string, fix: string): Result => ({ status: "fail", message, fix });

/** For sp's refusals, which say what is wrong and then, after a semicolon, what mends it. */
export function faultFrom(refusal: string, otherwise: string): Result {
  const [, problem, remedy] = /^(.*?); (.*)$/s.exec(refusal) ?? [];
  return problem && remedy && !problem.includes("\n")
    ? fault(problem, remedy)
    : fault(refusal, otherwise);
}
