import { AppServer, type ModelScript, TestProcess, Tui } from "../../harness/index.ts";
import type { SurfaceName, TestContext } from "../scenario/test-case.ts";

export interface RunningTurn {
  pid: number;
  waitFor: Tui["waitFor"];
}

/** Starts one scripted turn on a surface, and leaves it running. */
export async function startTurn(
  testContext: TestContext,
  surface: SurfaceName,
  { prompt }: ModelScript,
): Promise<RunningTurn> {
  const { environment, target } = testContext;
  if (surface === "tui") {
    const tui = new Tui(environment, target.codex, { args: [prompt] });
    testContext.getScreen = () => tui.getText();
    return { pid: tui.pty.pid, waitFor: tui.waitFor.bind(tui) };
  }
  const codex =
    surface === "exec"
      ? new TestProcess(environment, target.codex, ["exec", prompt])
      : await AppServer.start(environment, target.codex);
  if (codex instanceof AppServer) await codex.startTurn(await codex.startThread(), prompt);
  else codex.child.stdin.end();
  return { pid: codex.child.pid ?? Number.NaN, waitFor: codex.waitFor.bind(codex) };
}
