import { KEYS, type TestEnvironment, Tui, waitUntil } from "../../harness/index.ts";

export const LARGE_TERMINAL = { columns: 140, rows: 60 };

/** Opens the TUI with a prompt, and waits for the end of that turn. */
export async function startConversation(environment: TestEnvironment, codex: string, line = ""): Promise<Tui> {
  const script = environment.model.addScript([]);
  const tui = new Tui(environment, codex, {
    args: [...line.split(" ").filter(Boolean), script.prompt],
    ...LARGE_TERMINAL,
  });
  await waitForTurnEnd(tui, script.closing);
  return tui;
}

function waitForTurnEnd(tui: Tui, closing: string) {
  return tui.waitFor(
    "the end of the turn",
    () => tui.getText().includes(closing) && !tui.getScreen().includes("to interrupt"),
  );
}

export async function runTurn(environment: TestEnvironment, tui: Tui): Promise<void> {
  const script = environment.model.addScript([]);
  tui.press(`\x1b[200~${script.prompt}\x1b[201~`);
  await pressUntil(tui, KEYS.enter, "the turn", () => script.requests.length > 0);
  await waitForTurnEnd(tui, script.closing);
}

/** A view that has just opened may drop a key, so this presses until it has had its effect. */
export async function pressUntil(tui: Tui, keys: string, description: string, isDone: () => unknown): Promise<void> {
  let pollCount = 0;
  await waitUntil(description, () => {
    if (isDone()) return true;
    if (pollCount++ % 150 === 0) tui.press(keys);
    return false;
  });
}

export function returnToComposer(tui: Tui): Promise<void> {
  return pressUntil(
    tui,
    KEYS.escape,
    "the composer",
    () =>
      !tui.isDrawing() &&
      /^› Ask Codex/m.test(tui.getScreen()) &&
      !/\besc (to )?(back|close|cancel)/.test(tui.getScreen()),
  );
}

export async function quitTui(tui: Tui) {
  await pressUntil(tui, "\x04", "the TUI to end", () => tui.exit);
  return tui.exit;
}
