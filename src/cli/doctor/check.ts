/** The result of one check. A warning does not fail the run. */
export type CheckResult = { name: string; text: string } & (
  | { status: "ok" }
  | { status: "warn" | "fail"; fix: string }
);

export function createSuccess(name: string, text: string): CheckResult {
  return { name, status: "ok", text };
}

export function createWarning(name: string, text: string, fix: string): CheckResult {
  return { name, status: "warn", text, fix };
}

export function createFailure(name: string, text: string, fix: string): CheckResult {
  return { name, status: "fail", text, fix };
}

/** Turns whatever a check throws into a failure with this fix. */
export async function runCheck(name: string, fix: string, check: () => Promise<CheckResult[]>): Promise<CheckResult[]> {
  try {
    return await check();
  } catch (error) {
    return [createFailure(name, (error as Error).message, fix)];
  }
}
