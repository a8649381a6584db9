import { KEYS, Tui, waitUntil } from "../../harness/index.ts";
import type { ScenarioSetup, UserChoice } from "../scenario/schema.ts";
import type { TestContext } from "../scenario/test-case.ts";
import { type Destination, findOptionIndex, type NativePrompt, type SurfaceDriver } from "./surface.ts";

const DEFAULT_TERMINAL_SIZE = [120, 40] as const;
const INTERRUPTED_OR_FAILED = /^■ /m;
const BUSY = /esc to interrupt/i;
const PREDICATE_LABEL = /\[[0-9a-f]{8}:/;
const PERMANENT_RULE_OPTION = /permanent rule/;

/** The dialog's options, in order, each on one line. */
function parseOptions(screen: string): string[] {
  const first = [...screen.matchAll(/^[\s›]*1\. /gm)].at(-1)?.index ?? 0;
  const [list = ""] = screen.slice(first).trimStart().split("\n\n");
  return list
    .split(/^[ ›]*\d+\. /m)
    .slice(1)
    .map((option) => option.replace(/\s+/g, " ").trim());
}

function filterPredicateOptions(options: string[]): string[] {
  return options.filter((option) => PREDICATE_LABEL.test(option));
}

function getShortcut(choice: Exclude<UserChoice, "interrupt">, options: string[]): string {
  if (choice === "accept") return "1";
  if (choice === "remember") return "p";
  if (typeof choice === "string") return KEYS.escape;
  const predicates = filterPredicateOptions(options);
  return String(options.indexOf(predicates[findOptionIndex(predicates, choice.pick)] ?? "") + 1);
}

async function answerDialog(tui: Tui, shortcut: string): Promise<void> {
  const options = `${parseOptions(tui.getScreen())}`;
  await tui.answer(shortcut);
  await tui.waitFor("the prompt to close", () => !tui.isDialogOpen() || `${parseOptions(tui.getScreen())}` !== options);
}

/** Beside expiring options, Codex's own rule needs a confirmation in a second dialog. */
async function confirmPermanentRule(tui: Tui): Promise<void> {
  const position = await tui.waitFor(
    "the confirmation of the permanent rule",
    () =>
      (tui.isDialogOpen() &&
        parseOptions(tui.getScreen()).findIndex((option) => PERMANENT_RULE_OPTION.test(option)) + 1) ||
      undefined,
  );
  await answerDialog(tui, String(position));
}

export class TuiSurface implements SurfaceDriver {
  private tui: Tui | undefined;
  private message = "";
  private readonly testContext: TestContext;
  private readonly setup: ScenarioSetup;

  constructor(testContext: TestContext, setup: ScenarioSetup) {
    this.testContext = testContext;
    this.setup = setup;
  }

  async send(message: string, { mode, threadId = "" }: Destination): Promise<void> {
    this.message = message;
    if (mode === "same") return this.tui?.submit(message);
    await this.stop();
    const { fullscreen, args = [] } = this.setup;
    const [columns, rows] = fullscreen ?? DEFAULT_TERMINAL_SIZE;
    const screenArgs = fullscreen ? [] : ["--no-alt-screen"];
    const start = mode === "thread" ? [...args, ...screenArgs] : [mode, ...args, ...screenArgs, threadId];
    const tui = new Tui(this.testContext.environment, this.testContext.target.codex, {
      args: [...start, message],
      columns,
      rows,
    });
    this.tui = tui;
    this.testContext.getScreen = () => tui.getText();
  }

  wasAborted(): boolean {
    const text = this.getTranscript();
    const turnStart = text.lastIndexOf(`› ${this.message}`);
    return turnStart >= 0 && INTERRUPTED_OR_FAILED.test(text.slice(turnStart));
  }

  isIdle(): boolean {
    return !BUSY.test(this.tui?.getScreen() ?? "");
  }

  isDrawing(): boolean {
    return this.tui?.isDrawing() ?? false;
  }

  getTranscript(): string {
    return this.tui?.getText() ?? "";
  }

  takeNextPrompt(): NativePrompt | undefined {
    const { tui } = this;
    if (!tui?.isDialogOpen()) return undefined;
    const screen = tui.getScreen();
    const options = parseOptions(screen);
    return {
      text: screen,
      requestText: screen.slice(screen.lastIndexOf("Would you like")),
      predicateOptions: filterPredicateOptions(options),
      transcript: tui.getText(),
      async answer(choice) {
        await answerDialog(tui, getShortcut(choice, options));
        if (choice === "remember" && filterPredicateOptions(options).length > 0) await confirmPermanentRule(tui);
      },
    };
  }

  async interrupt(): Promise<void> {
    const { tui } = this;
    await tui?.waitFor("the turn to show as running", () => !this.isIdle() || tui.isDialogOpen());
    tui?.press(KEYS.escape);
  }

  getExit(): ReturnType<SurfaceDriver["getExit"]> {
    return this.tui?.exit && { ...this.tui.exit, output: this.tui.getText() };
  }

  async stop(): Promise<void> {
    const { tui } = this;
    if (!tui || tui.exit) return;
    tui.submit("/quit");
    await waitUntil("the TUI to quit", () => tui.exit);
  }
}
