import { EventEmitter } from "node:events";
import { stripVTControlCharacters } from "node:util";
import * as fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { explain } from "../../index.ts";
import { getTextWidth, listLocales } from "../../report/index.ts";
import { ListScreen } from "./list-screen.ts";
import { ARMING_DELAY_MS, ListState } from "./list-state.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function createList() {
  const answers = [];
  const inbox = Object.assign(new EventEmitter(), { entries: [] });
  const removeEntry = (entry, resolution = "withdrawn") => {
    inbox.entries = inbox.entries.filter((other) => other !== entry);
    inbox.emit("resolved", entry, resolution);
  };
  const addEntry = () => {
    const entry = { request: { suggestions: [{ id: "s" }] } };
    inbox.entries.push(entry);
    inbox.emit("arrived", entry);
    return entry;
  };
  inbox.answerRequest = (entry, response) => {
    answers.push({ entry, response });
    removeEntry(entry, response);
    return true;
  };
  return { inbox, answers, addEntry, removeEntry, state: new ListState(inbox) };
}

const stepArbitrary = fc.oneof(
  fc.record({ key: fc.constantFrom("y", "a", "x", "h", "d", "p", "1", "return", "escape", "up", "down", "z") }),
  fc.record({ waitMs: fc.constantFrom(1, 400, 999, 1100) }),
  fc.record({ removedIndex: fc.nat(2) }),
  fc.constant({ arrives: true }),
);

test("an answer goes only to a request that has been on screen for the whole delay", async () => {
  let answerCount = 0;
  const property = fc.property(fc.array(stepArbitrary, { maxLength: 60, size: "max" }), (steps) => {
    const { inbox, answers, addEntry, removeEntry, state } = createList();
    let shown = { entry: undefined, since: 0 };
    for (const { key, waitMs, removedIndex, arrives } of steps) {
      state.markEndShown();
      if (key) state.handleKey(key, "", 10);
      if (waitMs) vi.advanceTimersByTime(waitMs);
      if (inbox.entries[removedIndex]) removeEntry(inbox.entries[removedIndex]);
      if (arrives) addEntry();
      if (arrives && shown.entry) expect(state.selected).toBe(shown.entry);
      for (const { entry } of answers.splice(0)) {
        answerCount++;
        expect(entry).toBe(shown.entry);
        expect(Date.now() - shown.since).toBeGreaterThanOrEqual(ARMING_DELAY_MS);
      }
      if (state.selected !== shown.entry) shown = { entry: state.selected, since: Date.now() };
    }
  });
  await fc.assert(property, { seed: 16, numRuns: 500 });
  expect(answerCount).toBeGreaterThan(100);
});

test("a held key answers one request", () => {
  const { answers, addEntry, state } = createList();
  const [first] = [addEntry(), addEntry()];
  vi.advanceTimersByTime(ARMING_DELAY_MS + 1);
  for (let count = 0; count < 200; count++) {
    state.markEndShown();
    state.handleKey("y", "", 10);
    vi.advanceTimersByTime(30);
  }
  expect(answers).toEqual([{ entry: first, response: { decision: "approved" } }]);
});

test("the rest of a reason for a request that has gone answers no other", () => {
  const { answers, addEntry, removeEntry, state } = createList();
  const [first] = [addEntry(), addEntry()];
  state.handleKey("d", "", 10);
  removeEntry(first);
  vi.advanceTimersByTime(5 * ARMING_DELAY_MS);
  for (const key of ["y", "return"]) state.handleKey(key, "y", 10);
  expect([answers, state.mode, state.notice]).toEqual([[], "report", "too_late"]);
});

/** Presses each key after the arming delay, and draws a frame after each. */
function createScreen(command, size = { columns: 80, rows: 24 }, locale = "en") {
  const list = createList();
  const screen = new ListScreen(list.state, locale);
  const suggestion = { id: "s", source: "model", code: "pass\n".repeat(40), explanation: "", ttl_seconds: 60 };
  const request = {
    request: { tool: "shell" },
    report: { ...explain("ls", { locale }), command },
    suggestions: [suggestion],
  };
  Object.assign(list.addEntry(), { request, expiresAt: 0 });
  const renderFrame = () => screen.renderFrame(list.inbox.entries, size, "").map(stripVTControlCharacters);
  const pressKeys = (...keys) => {
    for (const key of keys) {
      renderFrame();
      vi.advanceTimersByTime(ARMING_DELAY_MS + 1);
      list.state.handleKey(key, "", screen.pageSize);
    }
  };
  return { ...list, renderFrame, pressKeys };
}

const LONG_COMMAND = `ls${"\n".repeat(20)}rm notes.txt`;

test.for([
  [LONG_COMMAND, "y", 0],
  [LONG_COMMAND, "a", 0],
  [LONG_COMMAND, "y a", 0],
  [LONG_COMMAND, "y y", 1],
  [LONG_COMMAND, "space y", 1],
  [LONG_COMMAND, "x", 1],
  [LONG_COMMAND, "p space space 1", 0],
  ["ls", "y", 1],
  ["ls", "p 1", 0],
  ["ls", "p space space 1", 1],
])("an approval of text that has not been on screen must be repeated: case %$", ([command, keys, answerCount]) => {
  const { answers, pressKeys } = createScreen(command);
  pressKeys(...keys.split(" "));
  expect(answers).toHaveLength(answerCount);
});

test("a held key does not confirm an approval, and a terminal that is too small shows nothing as read", () => {
  const { answers, state, pressKeys, renderFrame } = createScreen("ls", { columns: 80, rows: 6 });
  pressKeys("space", "space", "y");
  for (let count = 0; count < 200; count++) {
    vi.advanceTimersByTime(30);
    state.handleKey("y", "", 10);
  }
  expect(answers).toEqual([]);
  expect(renderFrame().join("\n")).toMatch(/Not approved.*\nEnlarge the terminal/);
});

test("a wrapped row of a command can't be taken for a comment line", () => {
  const { renderFrame } = createScreen(`echo '${"x".repeat(71)}# '; rm notes.txt`);
  expect(renderFrame()).toContain("↳ # '; rm notes.txt");
});

test.for(listLocales())("a frame with a notice fits 80x24 in %s", (locale) => {
  const { pressKeys, renderFrame } = createScreen(`${"长".repeat(200)}${LONG_COMMAND}`, undefined, locale);
  pressKeys("y");
  expect(renderFrame()).toHaveLength(24);
  expect(Math.max(...renderFrame().map(getTextWidth))).toBeLessThan(80);
});
