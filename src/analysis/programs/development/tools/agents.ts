import { deletesData, inspects, persists, runsCode, withWording } from "../../../model/effects.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { defineRead, type ProgramTable, type Spec } from "../../../spec/spec.ts";
import { reportHeuristicEffects, runsUnknown } from "../../../spec/unknown-program.ts";
import { defineDryRun } from "../dry-run.ts";
import { configures, installsGlobally, storesLogin, uninstalls } from "../packages/effects.ts";
import { startsAgent, startsUnrestrictedAgent } from "./effects.ts";
import { preflightInboxSpec } from "./preflight-inbox.ts";
import { preflightUndoSpec } from "./preflight-undo.ts";

const APPROVAL_BYPASS_OPTIONS = `--dangerously-bypass-approvals-and-sandbox --dangerously-skip-permissions --yolo --yes-always
  --allow-all-tools --allow-all --trust-all-tools --dangerously-allow-all --auto-approve --skip-permissions-unsafe`;
const MODE_OPTIONS = "--sandbox --ask-for-approval --permission-mode --approval-mode --config";
const UNRESTRICTED_MODE = /danger-full-access|bypassPermissions|yolo|full-auto|^never$|approval_policy\W+never/;
const BYPASS_OPTIONS_BY_PROGRAM = new Map([
  ["gemini", "-y"],
  ["qwen", "-y"],
  ["aider", "--yes"],
  ["cursor-agent", "-f --force"],
]);

const MCP_SETTINGS_BY_PROGRAM = new Map([
  ["codex", ".codex/config.toml"],
  ["claude", ".claude.json"],
  ["opencode", ".config/opencode/opencode.json"],
]);

function analyseAgent(invocation: ProgramInvocation): void {
  const isUnrestricted =
    invocation.hasOption(
      `${APPROVAL_BYPASS_OPTIONS.replace(/\s+/g, " ")} ${BYPASS_OPTIONS_BY_PROGRAM.get(invocation.program) ?? ""}`,
    ) || invocation.getOptionValues(MODE_OPTIONS).some(({ text }) => UNRESTRICTED_MODE.test(text));
  invocation.report(isUnrestricted ? startsUnrestrictedAgent : startsAgent);
  invocation.recordUnknown("development:unknown.agent");
}

function analyseManagement(invocation: ProgramInvocation): void {
  // Only opencode has these subcommands. To another agent the word is a prompt.
  if (invocation.program === "opencode") reportHeuristicEffects(invocation, invocation.operands);
  else analyseAgent(invocation);
}

/** opencode also deletes its sessions and snapshots. */
function analyseUninstall(invocation: ProgramInvocation): void {
  invocation.report(uninstalls, [invocation.program]);
  if (invocation.program === "opencode" && !invocation.hasOption("--keep-data")) invocation.report(deletesData);
}

/** The agent starts a registered MCP server in every later session, which is persistence. */
function analyseMcpAdd(invocation: ProgramInvocation): void {
  const settingsPath = MCP_SETTINGS_BY_PROGRAM.get(invocation.program) ?? `.${invocation.program}/settings.json`;
  invocation.edit(`${invocation.getVariable("HOME").text}/${settingsPath}`);
  invocation.report(persists, invocation.operands.slice(0, 1));
}

/** Except for Codex, agents start each registered server to report its status. */
function analyseMcpQuery(invocation: ProgramInvocation): void {
  invocation.report(invocation.program.startsWith("codex") ? inspects : runsCode);
}

const defineAgent = (options: string): Spec => ({
  otherOptions: "switch",
  options: `--permission-mode= --approval-mode= --model= ${options}`,
  operands: "text",
  effects: analyseAgent,
  when: { "--version": inspects },
  commands: {
    "login logout setup-token": storesLogin,
    auth: { operands: "text", effects: storesLogin, commands: { "list ls status": runsUnknown } },
    // These manage the agent, and start none.
    "agent config models stats session debug export import doctor": { operands: "text", effects: analyseManagement },
    "update upgrade install": installsGlobally,
    uninstall: {
      options: "-d|--keep-data -c|--keep-config -f|--force --dry-run",
      ...defineDryRun("--dry-run", withWording(runsUnknown, "getsInformation")),
      effects: analyseUninstall,
    },
    mcp: {
      commands: {
        "list get": { ...defineRead("--json"), effects: analyseMcpQuery },
        "add add-json": analyseMcpAdd,
        remove: configures,
      },
    },
  },
});

export const agents: ProgramTable = {
  preflight: { commands: { inbox: preflightInboxSpec, undo: preflightUndoSpec } },
  "codex codex-preflight": defineAgent(
    "-s|--sandbox= -a|--ask-for-approval= -c|--config= -m= -C|--cd=cwd -o|--output-last-message=overwrite",
  ),
  "claude gemini qwen aider cursor-agent copilot opencode amp droid": defineAgent("-v|--version"),
};
