import { answersInbox, defineEffect } from "../../../model/effects.ts";
import type { Spec } from "../../../spec/spec.ts";

const watchesInbox = defineEffect("inbox:watches", "high", "secret");

/** Every form but `watch` can answer: the list reads its answers from stdin. */
export const preflightInboxSpec: Spec = {
  options: "--json --format= --locale= --reason=",
  operands: "text",
  effects: (invocation) => invocation.report(invocation.operands[0]?.text === "watch" ? watchesInbox : answersInbox),
};
