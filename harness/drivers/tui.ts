import { type IPty, spawn } from "@lydell/node-pty";
import xterm from "@xterm/headless";
import { kill } from "../environment/processes.ts";
import type { TestEnvironment } from "../environment/test-environment.ts";
import { type WaitOptions, waitUntil } from "../wait-until.ts";
import type { ExitStatus } from "./process.ts";

export const KEYS = { enter: "\r", escape: "\x1b[27u", up: "\x1b[A", down: "\x1b[B", interrupt: "\x03" } as const;

export interface TuiOptions {
  args?: string[];
  columns?: number;
  rows?: number;
}

/** The last line of every native approval dialog. */
const DIALOG_FOOTER = /enter to (confirm|submit)/i;
const SELECTED_OPTION = /^\s*› (\d+)\. /gm;

/** The interactive Codex in a real pseudo-terminal, read through a terminal emulator. */
export class Tui {
  readonly terminal: xterm.Terminal;
  readonly pty: IPty;
  exit: ExitStatus | undefined;
  /** A cache, because polling reads the terminal far more often than it changes. */
  private rows: string[] | undefined;
  private readonly environment: TestEnvironment;

  constructor(environment: TestEnvironment, codex: string, { args = [], columns = 80, rows = 24 }: TuiOptions = {}) {
    this.environment = environment;
    environment.trace.add("start", JSON.stringify([codex, ...args]));
    this.terminal = new xterm.Terminal({ cols: columns, rows, scrollback: 10_000, allowProposedApi: true });
    this.pty = spawn(...environment.buildCommandLine(codex, args), {
      cols: columns,
      rows,
      cwd: environment.workspace,
      env: environment.env,
      name: environment.env.TERM,
    });
    this.pty.onData((data) =>
      this.terminal.write(data, () => {
        this.rows = undefined;
      }),
    );
    this.terminal.onData((data) => this.pty.write(data));
    this.answerColourQuery(10, "ffff/ffff/ffff");
    this.answerColourQuery(11, "0000/0000/0000");
    this.pty.onExit(({ exitCode, signal }) =>
      this.terminal.write("", () => {
        this.exit = { code: exitCode, signal: signal ? String(signal) : null };
        environment.trace.add("exit", String(exitCode));
      }),
    );
    environment.onDispose(() => this.exit || kill(-this.pty.pid));
  }

  /** Starts Codex and waits until it takes input. */
  static async start(environment: TestEnvironment, codex: string, options?: TuiOptions): Promise<Tui> {
    const tui = new Tui(environment, codex, options);
    await tui.waitForText(/^ +\S.* · [~/]/m);
    return tui;
  }

  /** The rows that a person sees now. */
  getScreen(): string {
    return this.getRowsFrom(this.terminal.buffer.active.baseY);
  }

  /** The scrollback and the screen. Codex has scrollback only with --no-alt-screen. */
  getText(): string {
    return this.getRowsFrom(0);
  }

  /** Whether a synchronized update is in progress. A user never sees such a partial frame. */
  isDrawing(): boolean {
    return this.terminal.modes.synchronizedOutputMode;
  }

  isDialogOpen(): boolean {
    return DIALOG_FOOTER.test(this.getScreen());
  }

  press(keys: string): void {
    this.environment.trace.add("keys", JSON.stringify(keys));
    if (!this.exit) this.pty.write(keys);
  }

  /** Pastes a message and sends it. Codex then holds back dialogs for a second; a prompt in `args` avoids that. */
  submit(message: string): void {
    this.press(`\x1b[200~${message}\x1b[201~${KEYS.enter}`);
  }

  /** Like `waitUntil`, but rejects as soon as Codex has ended, and shows the screen when it does. */
  async waitFor<T>(
    description: string,
    condition: () => T | false | null | undefined,
    options: WaitOptions = {},
  ): Promise<T> {
    const getAbortReason = (): string | undefined =>
      this.exit ? `Codex ended (${this.exit.code})` : options.getAbortReason?.();
    const checkCompleteFrame = (): T | false | null | undefined => !this.isDrawing() && condition();
    try {
      return await waitUntil(description, checkCompleteFrame, { ...options, getAbortReason });
    } catch (error) {
      throw new Error(`${(error as Error).message}\n${this.getScreen().trim()}`);
    }
  }

  async waitForText(pattern: string | RegExp): Promise<void> {
    await this.waitFor(`${pattern} on the terminal`, () =>
      typeof pattern === "string" ? this.getText().includes(pattern) : pattern.test(this.getText()),
    );
  }

  async waitForDialog(): Promise<void> {
    await this.waitFor("the native prompt", () => this.isDialogOpen());
  }

  /**
   * Answers the open dialog with a shortcut: "y", an option's number, or escape. A dialog that has just opened may drop
   * keys, so the selection is first moved until it follows. That changes nothing, however often it arrives.
   */
  async answer(shortcut: string): Promise<void> {
    const getSelectedOption = (): string | undefined => [...this.getScreen().matchAll(SELECTED_OPTION)].at(-1)?.[1];
    const first = await this.waitFor("the native prompt", () => this.isDialogOpen() && getSelectedOption());
    let pollCount = 0;
    await this.waitFor("the prompt to take keys", () => {
      if ((getSelectedOption() ?? first) !== first) return true;
      if (pollCount++ % 10 === 0) this.press(KEYS.down);
      return false;
    });
    this.press(shortcut);
  }

  private getRowsFrom(first: number): string {
    const buffer = this.terminal.buffer.active;
    this.rows ??= Array.from(
      { length: buffer.length },
      (_, row) => buffer.getLine(row)?.translateToString(true).trimEnd() ?? "",
    );
    return this.rows.slice(first).join("\n");
  }

  /** Codex waits for these answers at start-up, and the emulator gives none. */
  private answerColourQuery(code: number, colour: string): void {
    this.terminal.parser.registerOscHandler(code, (data) => {
      if (data === "?") this.pty.write(`\x1b]${code};rgb:${colour}\x1b\\`);
      return true;
    });
  }
}
