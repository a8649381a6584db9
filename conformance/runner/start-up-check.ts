import { AppServer, runProcess, withTestEnvironment } from "../../harness/index.ts";
import { sanitizeText } from "./sanitize.ts";

/** Also proves that a test environment can be made, and that the executable starts in one. */
export async function readVersion(codex: string): Promise<string> {
  const { code, stdout, output } = await withTestEnvironment({}, (environment) =>
    runProcess(environment, codex, ["--version"]),
  );
  if (code !== 0) throw new Error(`${codex} --version failed: ${sanitizeText(output).trim()}`);
  return sanitizeText(stdout).trim();
}

/** Why `codex app-server` can't open a thread, with or without a reviewer program; `undefined` if it can. */
export function findStartUpError(codex: string, reviewer: boolean): Promise<string | undefined> {
  return withTestEnvironment({ reviewer }, async (environment) => {
    try {
      await (await AppServer.start(environment, codex)).startThread();
      return undefined;
    } catch (error) {
      return (error as Error).message;
    }
  });
}
