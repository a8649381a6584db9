import type { Key } from "node:readline";
import { createPrompt, ExitPromptError, useEffect, useKeypress, useLineMode, useRef, useState } from "@inquirer/core";
import type { Inbox } from "../inbox.ts";
import { ListScreen } from "./list-screen.ts";
import { ListState } from "./list-state.ts";

const REDRAW_INTERVAL_MS = 250;
const BELL = "\x07";
const CLEAR_SCREEN = "\x1b[2J\x1b[H";
/** The alternate screen and bracketed paste. */
const ENTER_MODES = "\x1b[?1049h\x1b[?2004h";
const LEAVE_MODES = "\x1b[?2004l\x1b[?1049l";

interface ListConfig {
  inbox: Inbox;
  state: ListState;
  screen: ListScreen;
}

/** What the terminal does on Ctrl-Z outside raw mode. */
function suspendProcessGroup(): void {
  process.kill(0, "SIGTSTP");
}

function switchTerminalModes(isActive: boolean): void {
  process.stdin.setRawMode(isActive);
  process.stdout.write(isActive ? ENTER_MODES : LEAVE_MODES);
}

const listPrompt = createPrompt<void, ListConfig>(({ inbox, state, screen }, done) => {
  const [, setFrameCount] = useState(0);
  const [typedReason, setTypedReason] = useState("");
  const isPasting = useRef(false);
  const redraw = (): void => setFrameCount((count) => count + 1);
  const { entries } = inbox;
  useLineMode(state.mode === "reason" ? "editable" : "none");

  useEffect((readline) => {
    // Without a listener, readline handles Ctrl-Z itself and leaves its input paused afterwards.
    readline.on("SIGTSTP", suspendProcessGroup);
    const handleResize = (): void => {
      process.stdout.write(CLEAR_SCREEN);
      redraw();
    };
    inbox.on("arrived", redraw).on("resolved", redraw).on("resumed", handleResize);
    process.stdout.on("resize", handleResize);
    return () => {
      inbox.off("arrived", redraw).off("resolved", redraw).off("resumed", handleResize);
      process.stdout.off("resize", handleResize);
    };
  }, []);
  useEffect(() => {
    const timer = entries.length > 0 ? setInterval(redraw, REDRAW_INTERVAL_MS) : undefined;
    return () => clearInterval(timer);
  }, [entries.length > 0]);
  useEffect(() => state.markDrawn(), [state.selected]);

  useKeypress((event, readline) => {
    const { name, sequence = "", ctrl, meta, shift } = event;
    const wasTyping = state.mode === "reason";
    if (name === "paste-start" || name === "paste-end") isPasting.current = name === "paste-start";
    // Pasted text can go into a reason, and is never a key.
    const key = isPasting.current || (name !== "escape" && (ctrl || meta || shift)) ? "" : (name ?? sequence);
    if (wasTyping && (name === "return" || name === "enter")) event.preventDefault();
    if (!state.handleKey(key, typedReason, screen.pageSize)) return done();
    if (!wasTyping && !ctrl) event.preventDefault();
    else if (state.mode === "reason") return setTypedReason(readline.line);
    setTypedReason("");
    redraw();
  });

  // A terminal that was never given a size, as in some containers, reports 0.
  const size = { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
  return screen.renderFrame(entries, size, typedReason).join("\n");
});

/** Runs the prompt once. Escape ends a prompt of this library, but here it only goes back, so it returns true. */
async function runPrompt(config: ListConfig, signal: AbortSignal): Promise<boolean> {
  let lastKeyName: string | undefined;
  const recordKey = (_text: string, key: Key): void => {
    lastKeyName = key.name;
  };
  process.stdin.on("keypress", recordKey);
  process.stdout.write(CLEAR_SCREEN);
  try {
    await listPrompt(config, { signal });
    return false;
  } catch (error) {
    if (!(error instanceof ExitPromptError || signal.aborted)) throw error;
    return lastKeyName === "escape" && !signal.aborted;
  } finally {
    process.stdin.off("keypress", recordKey);
  }
}

/** Shows the live list until the person quits or `signal` aborts. */
export async function showList(inbox: Inbox, locale: string, signal: AbortSignal): Promise<void> {
  const state = new ListState(inbox);
  const config = { inbox, state, screen: new ListScreen(state, locale) };
  inbox.on("arrived", () => process.stdout.write(BELL));
  inbox.on("suspended", () => switchTerminalModes(false)).on("resumed", () => switchTerminalModes(true));
  process.stdout.write(ENTER_MODES);
  try {
    while (await runPrompt(config, signal)) state.handleKey("escape", "", 0);
  } finally {
    process.stdout.write(LEAVE_MODES);
  }
}
