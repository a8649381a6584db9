import type { Scenario, ScenarioStep } from "../scenario/schema.ts";
import type { SurfaceName } from "../scenario/test-case.ts";

/** Setup that a running Codex doesn't depend on, and that a reset undoes. */
const PER_CASE_SETUP = ["reviewer", "files", "links", "user_says", "side_answer"];

/** Whether `step` depends on, or changes, Codex state outside its own thread. */
function needsOwnProcess(step: ScenarioStep): boolean {
  const keys = ["setup", "terminal", "rpc", "stdin", "network", "mcp", "permissions", "from"];
  return (
    keys.some((key) => key in step) || step.person === "remember" || step.begin === "resume" || step.begin === "restart"
  );
}

/** Starting Codex is most of a short scenario's cost, so those that only need a thread of their own share a process. */
export function getShareKey({ setup, kinds, step: steps }: Scenario, surface: SurfaceName): string | undefined {
  const isShareable =
    surface === "app-server" &&
    Object.keys(setup).every((key) => PER_CASE_SETUP.includes(key)) &&
    !Object.keys(setup.files ?? {}).some((path) => path.includes("codex")) &&
    kinds.every((kind) => kind === "command" || kind === "patch") &&
    !steps.some(needsOwnProcess);
  if (!isShareable) return undefined;
  return setup.reviewer ? "a program decides" : "a person decides";
}
