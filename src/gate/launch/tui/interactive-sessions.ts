import type * as Codex from "../../../codex/generated/protocol.d.ts";
import type { Relay } from "../../relay/relay.ts";

/**
 * `app-server` gives every thread the source of an IDE, so one that `exec` opened is identified by its client's name.
 */
const HEADLESS_CLIENT = /^codex_(exec|sdk_\w+)$/;

/** Keeps the runs of `exec` out of the `resume` picker and `resume --last`, as stock Codex does. */
export function hideHeadlessThreads(relay: Relay): void {
  relay.onRequest(["thread/list"], async (request) => {
    const kinds: string[] = request.params.sourceKinds ?? [];
    if (!kinds.includes("vscode") || kinds.includes("exec")) return;
    let { cursor } = request.params;
    for (;;) {
      const page: Codex.ThreadListResponse = await relay.call("thread/list", { ...request.params, cursor });
      const data = page.data.filter((thread) => !HEADLESS_CLIENT.test(thread.originator ?? ""));
      cursor = page.nextCursor;
      if (data.length > 0 || !cursor) return request.respond({ ...page, data });
    }
  });
}
