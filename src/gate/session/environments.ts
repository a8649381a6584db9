import type { Relay } from "../relay/relay.ts";
import { THREAD_OPEN_METHODS, type ThreadRegistry, type ThreadState } from "./threads.ts";

const LOCAL_ENVIRONMENT_ID = "local";

/** Tracks where each thread may act, for the approval requests that carry no `environmentId`, such as a patch. */
export class EnvironmentTracker {
  /** Ids are only added: a step or a sub-agent keeps the selection that it started with. */
  private readonly selectedIds = new WeakMap<ThreadState, Set<string>>();

  constructor(relay: Relay, threads: ThreadRegistry) {
    const recordEnvironments = (
      threadId: string,
      environments: { environmentId: string }[] | null | undefined,
    ): void => {
      const thread = threads.get(threadId);
      const ids = this.selectedIds.getOrInsert(thread, new Set());
      for (const { environmentId } of environments ?? []) ids.add(environmentId);
    };
    relay.onRequest(THREAD_OPEN_METHODS, (request) =>
      request.onResult(({ thread }) => recordEnvironments(thread.id, thread.environments)),
    );
    relay.onRequest(["turn/start", "turn/settings/update", "thread/settings/update"], ({ params }) =>
      recordEnvironments(params.threadId, params.environments),
    );
    relay.onRequest(["thread/environment/attach"], ({ params }) => recordEnvironments(params.threadId, [params]));
  }

  /** `local` only if the thread has never had another environment; otherwise the ids of all that it could be. */
  getEnvironmentId(thread: ThreadState): string {
    return [...(this.selectedIds.get(thread.root) ?? [])].sort().join(",") || LOCAL_ENVIRONMENT_ID;
  }
}
