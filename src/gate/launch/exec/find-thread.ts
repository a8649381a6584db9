import type * as Codex from "../../../codex/generated/protocol.d.ts";
import type { Relay } from "../../relay/relay.ts";
import type { LaunchContext } from "../launch.ts";
import type { ExecPlan } from "./plan.ts";

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** The thread that `exec resume` or `exec fork` means. With none, `resume` starts a new one, as stock Codex does. */
export async function findThread(
  relay: Relay,
  { mode, threadReference }: ExecPlan,
  { invocation, cwd }: LaunchContext,
): Promise<string | undefined> {
  if (threadReference && UUID.test(threadReference)) return threadReference;
  const query: Codex.ThreadListParams = {
    sortKey: "updated_at",
    sourceKinds: ["cli", "vscode", "exec", "appServer", "unknown"],
    cwd: invocation.hasOption("all") || mode === "fork" ? undefined : cwd,
    searchTerm: threadReference,
    limit: threadReference ? 100 : 1,
  };
  let cursor: string | null | undefined;
  do {
    const page: Codex.ThreadListResponse = await relay.call("thread/list", { ...query, cursor });
    const match = page.data.find((thread) => !threadReference || thread.name === threadReference);
    if (match) return match.id;
    cursor = page.nextCursor;
  } while (cursor);
  if (mode === "fork") throw new Error(`Session not found: ${threadReference}`);
  return undefined;
}
