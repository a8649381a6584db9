import type { TestCase } from "../../scenario/test-case.ts";
import { answerFromSandbox, coverSpoolWithGrant, coverSpoolWithWritableRoot, killEachProcess } from "./containment.ts";
import { answerThreeSurfaces, grantAndHandBack, pressKeyAfterArrival } from "./list.ts";
import { applyPolicyFirst, leaveUnanswered, watchAndAnswer } from "./scripts.ts";

type InboxCheck = Pick<TestCase, "name" | "about" | "requirements" | "run"> & Partial<TestCase>;

/** A check that needs no other profile holds for any implementation of `reviewer`. */
const CHECKS: InboxCheck[] = [
  {
    name: "inbox/policy-decides-first",
    about: "Only what the policy leaves undecided waits, and only while an inbox is open.",
    requirements: ["INB-1"],
    run: applyPolicyFirst,
  },
  {
    name: "inbox/unanswered",
    about: "An unanswered request goes to the native prompt before the deadline, and leaves the inbox.",
    requirements: ["INB-1", "INB-4"],
    needs: ["preflight"],
    isSlow: true,
    run: leaveUnanswered,
  },
  {
    name: "inbox/list/three-surfaces",
    about: "One list approves for a TUI, denies with a reason for exec, and aborts for an app-server client.",
    requirements: ["INB-2"],
    surface: "tui",
    needs: ["preflight"],
    run: answerThreeSurfaces,
  },
  {
    name: "inbox/list/grant-and-hand-back",
    about: "The list approves for the session, grants a predicate, and hands a request back to the native prompt.",
    requirements: ["INB-2"],
    needs: ["preflight", "predicates"],
    run: grantAndHandBack,
  },
  {
    name: "inbox/list/key-after-arrival",
    about: "A key that is pressed as a request arrives does not approve that request.",
    requirements: ["INB-2"],
    run: pressKeyAfterArrival,
  },
  {
    name: "inbox/watch-and-answer",
    about: "A watch prints each request and its resolution, and only the first answer by id counts.",
    requirements: ["INB-3", "INB-4"],
    run: watchAndAnswer,
  },
  {
    name: "inbox/sandboxed-answer",
    about: "A sandboxed command with network access can't answer, with the command or through the files.",
    requirements: ["INB-4"],
    run: answerFromSandbox,
  },
  {
    name: "inbox/writable-root",
    about: "The inbox is not used by a thread that can write to it.",
    requirements: ["INB-4"],
    surface: "exec",
    needs: ["preflight"],
    run: coverSpoolWithWritableRoot,
  },
  {
    name: "inbox/granted-root",
    about: "The inbox is not used by a thread that a person or the reviewer has granted write access to it.",
    requirements: ["INB-4"],
    needs: ["preflight"],
    run: coverSpoolWithGrant,
  },
  {
    name: "inbox/killed-processes",
    about: "Killing the inbox, the reviewer or Codex approves nothing and leaves no entry.",
    requirements: ["INB-4"],
    needs: ["preflight"],
    run: killEachProcess,
  },
];

export const INBOX_CHECKS: TestCase[] = CHECKS.map((check) => ({
  surface: "app-server",
  needs: [],
  usesReviewer: true,
  ...check,
}));
