import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { ThreadState } from "../session/threads.ts";
import { PromptQueue } from "./prompt-queue.ts";

test.each([
  ["tui", ["unrelated"]],
  ["app-server", ["child", "unrelated"]],
])("on %s, an open prompt lets these start: %j; the rest follow even if it fails", async (surface, expected) => {
  const queue = new PromptQueue(surface);
  const [root, child, unrelated] = ["root", "child", "unrelated"].map((id) => new ThreadState(id));
  child.parent = root;
  const firstPrompt = Promise.withResolvers();
  const firstResult = queue.enqueue(root, () => firstPrompt.promise);
  const startedIds = [];
  const results = [child, unrelated].map((thread) => queue.enqueue(thread, async () => startedIds.push(thread.id)));
  await setImmediate();
  expect(startedIds).toEqual(expected);

  firstPrompt.reject(new Error("injected failure"));
  await expect(firstResult).rejects.toThrow("injected failure");
  await Promise.all(results);
  expect(startedIds.toSorted()).toEqual(["child", "unrelated"]);
});
