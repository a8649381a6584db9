// Runs a real Codex executable against a scripted model. A test:
// 1. creates a `TestEnvironment`: a temporary home, workspace and remote, with a model and a reviewer on loopback;
// 2. registers the model's replies, and gets the prompt that selects them;
// 3. starts Codex through a driver (`AppServer`, `runExec` or `Tui`) and sends that prompt;
// 4. asserts on side effects and output;
// 5. disposes of the environment, which kills its processes and removes its files.

export {
  AppServer,
  type ObservedMessage,
  type UncheckedJson,
} from "./drivers/app-server.ts";
export { type ProcessResult, runExec, runProcess, TestProcess } from "./drivers/process.ts";
export { KEYS, Tui } from "./drivers/tui.ts";

export { isRunning, kill, listProcesses } from "./environment/processes.ts";
export type { ReviewerAnswer, ReviewerInvocation } from "./environment/scripted-reviewer.ts";
export { MANAGED_NETWORK } from "./environment/system.ts";
export { TestEnvironment, type TestEnvironmentOptions, withTestEnvironment } from "./environment/test-environment.ts";
export {
  createCodeCall,
  createEscalatedCommand,
  createMcpCall,
  createMessage,
  createPatchCall,
  createSandboxedCommand,
  createToolCall,
  type ModelItem,
} from "./model/items.ts";
export type { ModelRequest } from "./model/request.ts";
export type { ModelReply, ModelScript } from "./model/scripted-model.ts";
export { isCodeMode } from "./model/tool-mode.ts";
export { TIMEOUT_MS, waitUntil } from "./wait-until.ts";
