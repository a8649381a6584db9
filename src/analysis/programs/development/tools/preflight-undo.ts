import { defineEffect, deletesData, inspects } from "../../../model/effects.ts";
import type { Spec } from "../../../spec/spec.ts";

const restoresSnapshot = defineEffect("recovery:undo", "high", "overwrite");

/** `preflight undo` writes to whichever paths its snapshot recorded. */
export const preflightUndoSpec: Spec = {
  options: "-y|--yes -n|--dry-run --list --purge",
  operands: "text",
  effects: (invocation) => {
    if (invocation.hasOption("--list --dry-run")) invocation.report(inspects);
    else if (invocation.hasOption("--purge")) invocation.report(deletesData, ["preflight-snapshots"]);
    else invocation.report(restoresSnapshot);
  },
};
