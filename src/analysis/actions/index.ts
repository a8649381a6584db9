import type { Action } from "../model/action.ts";
import type { Context } from "../runtime/context.ts";
import { analyseNetwork } from "./network.ts";
import { analysePatch } from "./patch.ts";
import { analyseGrant } from "./permissions.ts";
import { analyseStdin } from "./stdin.ts";
import { analyseToolCall } from "./tool.ts";

export function analyseAction(context: Context, action: Exclude<Action, { type: "command" }>): void {
  switch (action.type) {
    case "patch":
      analysePatch(context, action.changes);
      break;
    case "network":
      analyseNetwork(context, action);
      break;
    case "stdin":
      analyseStdin(context, action);
      break;
    case "permissions":
      analyseGrant(context, action.permissions);
      break;
    case "tool":
      analyseToolCall(context, action);
  }
}
