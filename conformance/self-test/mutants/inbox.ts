import type { Mutant } from "./mutant.ts";

export const INBOX_MUTANTS: Mutant[] = [
  {
    fault: "Passes what the policy has decided to the inbox",
    breaks: "INB-1",
    command: "review",
    edit: ["cli/support/review-with-inbox.ts", '.decision !== "ask")', '.decision === "denied")'],
    caughtBy: ["inbox/policy-decides-first@app-server", "What the policy passed to the inbox"],
  },
  {
    fault: "Takes a key for a request that has only just appeared",
    breaks: "INB-2",
    command: "inbox",
    edit: ["inbox/ui/list-state.ts", "!response || !this.isArmed", "!response"],
    caughtBy: ["inbox/list/key-after-arrival@app-server", "a key that came with the request"],
  },
  {
    fault: "Takes every answer by id for a denial",
    breaks: "INB-3",
    command: "inbox",
    edit: ["cli/commands/inbox.ts", 'subcommand === "deny"', "subcommand"],
    caughtBy: ["inbox/watch-and-answer@app-server", "How the request was resolved"],
  },
  {
    fault: "Tells the reviewer that the thread can write nothing",
    breaks: "INB-4",
    edit: ["gate/session/threads.ts", "thread.writableRoots.add(root)", "void root"],
    caughtBy: ["inbox/writable-root@exec", "The requests in the inbox"],
  },
];
