import { existsSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { PATCHED } from "../../bench/executables.ts";
import { AppServer, createEscalatedCommand, waitUntil, withTestEnvironment } from "../../harness/index.ts";

test("a failed log write is reported once, changes no decision, and logging resumes", () =>
  withTestEnvironment({ reviewer: true }, async (environment) => {
    environment.reviewer.answer = "approved";
    const logPath = `${environment.codexHome}/preflight-log`;
    environment.write(logPath, "a file in place of the log directory");
    const server = await AppServer.start(environment, PATCHED);
    const threadId = await server.startThread();
    const runApprovedCommand = async (name) => {
      const markerPath = `${environment.outside}/${name}`;
      await server.runTurn(
        threadId,
        environment.model.addScript([createEscalatedCommand(`touch ${markerPath}`)]).prompt,
      );
      expect(existsSync(markerPath)).toBe(true);
    };
    const countNotices = () =>
      server.messages.filter(({ params }) => params?.delta?.includes("could not write its log")).length;

    await runApprovedCommand("first");
    await runApprovedCommand("second");
    await waitUntil("the notice", countNotices);
    rmSync(logPath);
    await runApprovedCommand("third");
    const segmentPath = `${logPath}/000001.jsonl`;
    await waitUntil("the log entry", () => environment.read(segmentPath)?.includes("third"));
    expect([countNotices(), environment.reviewer.reviews.length]).toEqual([1, 3]);
  }));
