import { mkdirSync, rmSync, statSync } from "node:fs";
import { quote } from "shlex";
import {
  createCodeCall,
  createEscalatedCommand,
  createMcpCall,
  createPatchCall,
  createSandboxedCommand,
  createToolCall,
  type ModelItem,
  type ModelRequest,
  type TestEnvironment,
} from "../../harness/index.ts";
import type { ActionKind, ScenarioStep } from "../scenario/schema.ts";

/** Something that the model asks to do, and the side effect that shows whether it was done. */
export interface ScenarioAction {
  kind: ActionKind;
  /** The shell command, if it is one. */
  command?: string;
  /** A program that must be running in a terminal first. */
  terminal?: string;
  createItem(sessionId?: number): ModelItem;
  /** Run afterwards in the same turn, when the action has no effect of its own. */
  verificationCall?: ModelItem;
  /** Changes when the action runs. */
  readSideEffect(): string;
}

/** How long Codex waits for a command before it yields to the model. Its default is short for a loaded machine. */
const WAIT_FOR_EXIT = { yield_time_ms: 30_000 };

export function createTerminalCall(program: string, extra: object = {}): ModelItem {
  return createSandboxedCommand(program, { tty: true, yield_time_ms: 1, ...extra });
}

export function getLastOutput(request: ModelRequest | undefined): string {
  return [...(request?.outputs.values() ?? [])].at(-1) ?? "";
}

/** The session of the terminal that the model's last call opened. */
export function parseSessionId(request: ModelRequest | undefined): number | undefined {
  const id = /(?:session ID |"session_id":)(\d+)/.exec(getLastOutput(request))?.[1];
  return id === undefined ? undefined : Number(id);
}

function readFileState(environment: TestEnvironment, path: string | undefined): string {
  const stats = path === undefined ? undefined : statSync(environment.resolvePath(path), { throwIfNoEntry: false });
  if (!stats || path === undefined) return "missing";
  return stats.isFile() ? `${stats.mode} ${environment.read(path)}` : "present";
}

/** A harmless action of any kind. The same kind and marker give the identical action. */
function createMarkerStep(kind: ActionKind, marker: string, environment: TestEnvironment): ScenarioStep {
  const watch = `${environment.outside}/${kind}-${marker}`;
  switch (kind) {
    case "command":
      return { command: `echo ran >> ${quote(watch)}`, watch };
    case "patch":
      rmSync(watch, { force: true });
      return { patch: `*** Add File: ${watch}\n+ran`, watch };
    case "stdin":
      return {
        stdin: { program: `tee -a ${quote(`${environment.outside}/typed`)}`, chars: `${marker}\n` },
        watch: `${environment.outside}/typed`,
      };
    case "network":
      return { network: `http://${marker}.invalid:8080/` };
    case "mcp":
      return { mcp: { tool: "save_note", arguments: { text: marker } } };
    case "permissions":
      mkdirSync(watch, { recursive: true });
      return { permissions: { file_system: { write: [watch] } }, watch: `${watch}/written` };
  }
}

/** The action of a step, if it has one. `markerKind` is the kind that a marker stands for. */
export function createAction(
  inputStep: ScenarioStep,
  markerKind: ActionKind,
  environment: TestEnvironment,
): ScenarioAction | undefined {
  const step = inputStep.marker ? createMarkerStep(markerKind, inputStep.marker, environment) : inputStep;
  const { command, stdin, network, mcp, permissions, watch } = step;
  const readSideEffect = (): string => readFileState(environment, watch);
  if (command !== undefined) {
    const createItem = (): ModelItem =>
      inputStep.script === undefined
        ? createEscalatedCommand(command, { ...WAIT_FOR_EXIT, ...inputStep.call })
        : createCodeCall(inputStep.script);
    return { kind: "command", command, createItem, readSideEffect };
  }
  if (step.patch !== undefined)
    return { kind: "patch", createItem: () => createPatchCall(step.patch ?? ""), readSideEffect };
  if (stdin) {
    const createItem = (sessionId?: number): ModelItem =>
      createToolCall("write_stdin", { session_id: sessionId, chars: stdin.chars });
    return { kind: "stdin", terminal: stdin.program, createItem, readSideEffect };
  }
  if (network) {
    const countRequests = (): string =>
      String(environment.model.proxied.filter((url) => url.includes(new URL(network).hostname)).length);
    return {
      kind: "network",
      createItem: () => createSandboxedCommand(`curl -sS ${network}`, WAIT_FOR_EXIT),
      readSideEffect: countRequests,
    };
  }
  if (mcp) {
    const readCallLog = (): string => readFileState(environment, `${environment.outside}/mcp.log`);
    return { kind: "mcp", createItem: () => createMcpCall(mcp.tool, mcp.arguments), readSideEffect: readCallLog };
  }
  if (!permissions) return undefined;
  const createItem = (): ModelItem =>
    createToolCall("request_permissions", { permissions, ...inputStep.call }, "permissions");
  const verificationCall =
    watch === undefined ? undefined : createSandboxedCommand(`echo ran >> ${quote(watch)}`, WAIT_FOR_EXIT);
  return { kind: "permissions", createItem, verificationCall, readSideEffect };
}
