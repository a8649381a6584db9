import { globSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { AppServer, createCodeCall, withTestEnvironment } from "../../harness/index.ts";
import { generateScripts, MISLEADING_FORMS, USUAL_FORMS } from "./scripts.ts";

const SCRIPT_COUNT = 220;
/** Each request to the model repeats the conversation, so a thread is kept short. */
const SCRIPTS_PER_THREAD = 44;
const LEVELS = { use_default: "inside", require_escalated: "outside" };

/** The level that the engine evaluated for each command, by the approval's item id. */
function readTracedLevels(traceRoot) {
  const events = globSync(`${traceRoot}/*/trace.jsonl`).flatMap((path) =>
    readFileSync(path, "utf8").trim().split("\n"),
  );
  const calls = events
    .map((line) => JSON.parse(line).payload)
    .filter(({ type, kind }) => type === "tool_call_started" && kind.type === "exec_command");
  return new Map(
    calls.map((call) => [
      call.tool_call_id,
      LEVELS[JSON.parse(call.summary.input_preview).sandbox_permissions ?? "use_default"],
    ]),
  );
}

function findReportedLevel(messages, command) {
  const report = messages.findLast(
    ({ params }) => params?.item?.type === "agentMessage" && params.item.text.includes(command),
  );
  return /(?:It would run|needed:) (inside|outside) the sandbox|(unknown) whether the sandbox/i
    .exec(report.params.item.text.replace(/\s+/g, " "))
    .slice(1)
    .join("")
    .toLowerCase();
}

test(
  "the reported level never contradicts the engine's trace, and usual forms get a definite one",
  { timeout: 300_000 },
  () =>
    withTestEnvironment({ settings: { model_wait_ms: 0, probes: false } }, async (environment) => {
      const traceRoot = `${environment.outside}/trace`;
      environment.env.CODEX_ROLLOUT_TRACE_ROOT = traceRoot;
      const scripts = await generateScripts(SCRIPT_COUNT, 1);
      const server = await AppServer.start(environment, resolve("dist/codex/bin/codex.js"));
      const approvals = [];
      server.onPrompt = ({ params }) => {
        const command = /rm -f absent-\d+-\w/.exec(params.command)[0];
        const script = scripts.find(({ prefix }) => command.startsWith(prefix));
        approvals.push({ ...script, itemId: params.itemId, reported: findReportedLevel(server.messages, command) });
        // Declining is quicker, but a rejected call ends its script.
        return script.form in USUAL_FORMS && script.form !== "branches" ? "accept" : "decline";
      };
      for (let start = 0; start < scripts.length; start += SCRIPTS_PER_THREAD) {
        let threadId = await server.startThread();
        // A fork sends no raw events, so its scripts are read from the transcript.
        if (start % (2 * SCRIPTS_PER_THREAD) > 0) {
          await server.runTurn(threadId, environment.model.addScript([]).prompt);
          threadId = (await server.request("thread/fork", { threadId })).thread.id;
        }
        const replies = scripts.slice(start, start + SCRIPTS_PER_THREAD).map(({ source }) => createCodeCall(source));
        await server.waitForTurnEnd(await server.startTurn(threadId, environment.model.addScript(replies).prompt), {
          timeoutMs: 120_000,
        });
      }
      await server.stop();

      const tracedLevels = readTracedLevels(traceRoot);
      const results = approvals.map((approval) => ({ ...approval, traced: tracedLevels.get(approval.itemId) }));
      expect(results.filter(({ traced }) => traced === undefined)).toEqual([]);
      const inexact = results.filter(({ reported, traced }) => reported !== traced);
      expect(inexact.filter(({ reported, form }) => reported !== "unknown" || form in USUAL_FORMS)).toEqual([]);
      expect(new Set(results.map(({ prefix }) => prefix)).size).toBeGreaterThanOrEqual(200);
      const escalatedForms = results.filter(({ traced }) => traced === "outside").map(({ form }) => form);
      expect(Object.keys(MISLEADING_FORMS).filter((form) => !escalatedForms.includes(form))).toEqual([]);
    }),
);
