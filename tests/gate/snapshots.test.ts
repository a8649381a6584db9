import { once } from "node:events";
import { expect, test } from "vitest";
import { PATCHED } from "../../bench/executables.ts";
import { AppServer, createEscalatedCommand, Tui, waitUntil, withTestEnvironment } from "../../harness/index.ts";
import { getStoreDirectory, listSnapshots, lockStore } from "../../src/snapshots/store.ts";

const addRemoval = ({ model }) => model.addScript([createEscalatedCommand("rm -r src")]).prompt;

test.concurrent("after a failed snapshot the TUI asks the person who accepted again", () =>
  withTestEnvironment({}, async (environment) => {
    environment.write(getStoreDirectory(environment.codexHome), "a file in place of the store");
    const tui = new Tui(environment, PATCHED, { args: [addRemoval(environment)] });
    await tui.answer("y");
    await tui.waitForText("No snapshot is taken");
    await tui.waitForDialog();
    expect(environment.exists("src")).toBe(true);
    await tui.answer("y");
    await waitUntil("the deletion", () => !environment.exists("src"));
  }));

test.concurrent("a session approval takes its own snapshot, and a gate that is killed during one runs nothing", () =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    const storeDirectory = getStoreDirectory(environment.codexHome);
    environment.reviewer.answer = "approved_for_session";
    const server = await AppServer.start(environment, PATCHED);
    const threadId = await server.startThread();
    for (const content of ["second", "third"]) {
      await server.runTurn(threadId, addRemoval(environment));
      expect(environment.exists("src")).toBe(false);
      environment.write("src/draft.txt", content);
    }
    expect([listSnapshots(storeDirectory).length, environment.reviewer.reviews.length]).toEqual([2, 1]);

    // The held lock keeps the third snapshot in progress.
    using _lock = await lockStore(storeDirectory);
    const { prompt } = environment.model.addScript([createEscalatedCommand("rm src/draft.txt")]);
    await server.startTurn(threadId, prompt);
    await waitUntil("the review", () => environment.reviewer.reviews.length === 2);
    // The relay still answers.
    await server.request("thread/read", { threadId });
    server.child.kill("SIGKILL");
    await once(server.child, "close");
    expect([environment.read("src/draft.txt"), listSnapshots(storeDirectory).length]).toEqual(["third", 2]);
  }));
