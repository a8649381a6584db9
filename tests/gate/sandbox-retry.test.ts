import { expect, test } from "vitest";
import { PATCHED } from "../../bench/executables.ts";
import { AppServer, createSandboxedCommand, withTestEnvironment } from "../../harness/index.ts";

const granular = { sandbox_approval: true, rules: true, mcp_elicitations: true };

test(
  "a command that is retried after a sandbox denial is reviewed as running outside the sandbox",
  { timeout: 180_000 },
  () =>
    withTestEnvironment({ reviewer: true, config: { approval_policy: { granular } } }, async (environment) => {
      const { reviewer, model, outside } = environment;
      reviewer.answer = "approved";
      const server = await AppServer.start(environment, PATCHED);
      const threadId = await server.startThread();
      // Codex offers a retry only if the command fails at once, which on a busy machine it may not.
      for (let attempt = 0; attempt < 30 && reviewer.reviews.length === 0; attempt++) {
        await server.runTurn(threadId, model.addScript([createSandboxedCommand(`touch ${outside}/a`)]).prompt);
      }
      expect(reviewer.reviews.map(({ input }) => input)).toMatchObject([
        { retry_reason: expect.stringContaining("sandbox"), report: { sandbox: "outside" } },
      ]);
      expect(environment.exists(`${outside}/a`)).toBe(true);
    }),
);
