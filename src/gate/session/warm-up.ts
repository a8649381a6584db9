import { analyse } from "../../analysis/analyse.ts";
import { readScript } from "../../codex/tool-calls/script/read-script.ts";
import { createPredicateService } from "../../predicates/index.ts";
import { buildReport } from "../../report/build.ts";
import { renderReport } from "../../report/index.ts";
import type { Relay } from "../relay/relay.ts";

/** Its directory does not exist, so none of the user's files is read. */
const SAMPLE_REQUEST = {
  action: { type: "command", shell: "bash", command: "git status" },
  surroundings: { cwd: "/preflight/sample/project", workspace: "/preflight/sample/project", home: "/preflight/sample" },
  sandbox: "outside",
  locale: "en",
} as const;

/** Runs the code of an approval on `SAMPLE_REQUEST`, and discards the results. */
async function runSampleApproval(): Promise<void> {
  const { action, surroundings } = SAMPLE_REQUEST;
  readScript(`text(await tools.exec_command({ cmd: "${action.command}" }));`);
  const facts = analyse(action, surroundings);
  renderReport(buildReport(facts, SAMPLE_REQUEST), { format: "box", compact: true });
  // A service of its own, because a service caches what it has validated.
  const service = createPredicateService({ codexHome: surroundings.home, ttlSeconds: 1, hasChannel: false });
  await service.suggest({ ...SAMPLE_REQUEST, threadId: "", facts }, async () => "", 0);
  service.close();
}

/** Initialises modules and compiles patterns while the model works on the first turn, instead of before its prompt. */
export function warmUpOnFirstTurn(relay: Relay): void {
  let isScheduled = false;
  relay.onRequest(["turn/start"], () => {
    if (!isScheduled) setImmediate(() => runSampleApproval().catch(() => {}));
    isScheduled = true;
  });
}
