import { interactive, showsSecret, withWording } from "../../../model/effects.ts";
import { createLiteral, createUnknownValue, sliceValue, type Value } from "../../../model/value.ts";
import { listActiveKeys } from "../../../probes/git-settings.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { Spec } from "../../../spec/spec.ts";
import { probablyDestroys, reportHeuristicEffects } from "../../../spec/unknown-program.ts";
import { installsHooks } from "../tools/effects.ts";
import * as git from "./effects.ts";
import { checkPrintedSettings } from "./secrets.ts";

const COMMAND_KEY =
  /^(?:core\.(?:pager|editor|fsmonitor|askpass|gitproxy)|pager\..+|sequence\.editor|diff\.external|interactive\.difffilter|uploadpack\.packobjectshook|.+command|.+\.(?:textconv|cmd|driver|clean|smudge|process|program|uploadpack|receivepack))$/;
const FILE_LOADING_KEY = /^(?:core\.hookspath|include\.path|includeif\..+|init\.templatedir)$/;
export const HARMLESS_COMMAND =
  /^(?:|cat|true|false|:|less(?: -\w+)*|more|n?vim?|nano|emacs|delta|gpg2?|code (?:--wait|-w)|\/dev\/null)$/;
/** It only selects the key for the connection that git opens. */
const PLAIN_SSH = /^ssh(?: -i [\w~./-]+| -o IdentitiesOnly=yes)+$/;
const INSECURE_SETTING =
  /^(?:http\.(?:.+\.)?sslverify=(?:false|0|no|off)|safe\.directory=\*|credential\.(?:.+\.)?helper=store.*|protocol\.(?:ext\.)?allow=always|url\..+insteadof=.*)$/s;
const SECRET_KEY = /token|password|secret|extraheader|\.pass$/i;
/** These keys run no program, but extend a command's effect beyond its arguments. */
const SCOPE_WIDENING_KEY =
  /^(?:(?:push|remote|clean|receive|extensions|url|ssh|branch|lfs)\.|core\.worktree$|protocol\.(?!version|file))/;

const editsSettings = withWording(interactive, "editsGitSettings");

const COMMON_ALIASES = new Map([
  ["co", "checkout"],
  ["br", "branch"],
  ["ci", "commit"],
  ["st", "status"],
]);
/** Commands of git-extras and Legit that discard work, though their names have no destructive verb. */
const DESTRUCTIVE_EXTENSION = /^(?:clear|clear-soft|force-clone|fresh-branch|unpublish)$/;

/** The shell text that a setting makes git run. */
function getSettingCommand(key: string, value: Value): Value | undefined {
  if (value.text.startsWith("!")) return sliceValue(value, 1);
  const isHelperPath = /^credential\..*helper$/.test(key) && /^[./]/.test(value.text);
  return isHelperPath || (COMMAND_KEY.test(key) && !HARMLESS_COMMAND.test(value.text)) ? value : undefined;
}

function isFileLoadingSetting(key: string, value: Value): boolean {
  return FILE_LOADING_KEY.test(key) && !HARMLESS_COMMAND.test(value.text);
}

/** `-c KEY=VALUE`. Looked up as `--config`, because subcommands define their own `-c`. */
function parseOverrides(invocation: ProgramInvocation): [key: string, value: Value][] {
  const fromEnvironment = new Set(invocation.getOptionValues("--config-env"));
  return invocation.getOptionValues("--config --config-env").map((setting) => {
    const equalsIndex = setting.text.indexOf("=");
    const key = (equalsIndex < 0 ? setting.text : setting.text.slice(0, equalsIndex)).toLowerCase();
    const value = equalsIndex < 0 ? createLiteral("true") : sliceValue(setting, equalsIndex + 1);
    return [key, fromEnvironment.has(setting) ? createUnknownValue(`$${value.text}`) : value];
  });
}

export function checkOverrides(invocation: ProgramInvocation): void {
  for (const [key, value] of parseOverrides(invocation)) {
    if (key.startsWith("alias.")) continue;
    const command = getSettingCommand(key, value);
    if (command && !PLAIN_SSH.test(command.text)) invocation.runShell(command, { stdin: null });
    const isModelled =
      (listActiveKeys([[key, value.text]]).length === 0 && !SCOPE_WIDENING_KEY.test(key)) || COMMAND_KEY.test(key);
    if (command || isFileLoadingSetting(key, value) || !isModelled)
      invocation.recordUnknown("git:unknown.setting", { key });
    if (/^remote\..+\.mirror$/.test(key) && invocation.name === "git push") invocation.report(git.forcePushesAll);
  }
}

/** A subcommand that git doesn't have is an alias, or a program called `git-NAME`. */
export function analyseAlias(invocation: ProgramInvocation): void {
  const [name = createLiteral(""), ...args] = invocation.operands;
  const alias = parseOverrides(invocation).findLast(([key]) => key === `alias.${name.text.toLowerCase()}`)?.[1];
  const commonExpansion = COMMON_ALIASES.get(name.text);
  if (!alias) {
    if (name.text === "reauthor") {
      invocation.recordUnknown("development:unknown.program", { program: "git reauthor" });
      invocation.report(git.rewritesHistory, [], { program: "git reauthor" });
      return;
    }
    invocation.recordUnknown("shell:unknown.subcommand", { program: "git", subcommand: name.text });
    if (commonExpansion) invocation.run(["git", commonExpansion, ...args]);
    else if (DESTRUCTIVE_EXTENSION.test(name.text) || args.some(({ text }) => text === "--hard"))
      invocation.report(probablyDestroys, [], { verb: name.text });
    else reportHeuristicEffects(invocation, invocation.operands);
    return;
  }
  const command = alias.text.startsWith("!") ? alias.text.slice(1) : `git ${alias.text}`;
  invocation.runShell(
    { ...alias, text: args.length > 0 ? `${command} "$@"` : command },
    { parameters: [name, ...args] },
  );
}

function analyseConfigSet(invocation: ProgramInvocation): void {
  const [name = createLiteral(""), value = createLiteral("")] = invocation.operands;
  const key = name.text.toLowerCase();
  const file = invocation.getOptionValue("--file");
  if (file) invocation.edit(file);
  if (invocation.hasOption("--system")) invocation.edit("/etc/gitconfig");
  // A hooks directory inside the workspace is project code, not an external program.
  const isProjectHooksPath =
    key === "core.hookspath" &&
    !invocation.hasOption("--global --system") &&
    invocation.locate(value).pathCategory === "workspace";
  if (isProjectHooksPath && value.text !== "") invocation.report(installsHooks, [invocation.toTarget(value, "path")]);
  else if (getSettingCommand(key, value) || isFileLoadingSetting(key, value))
    invocation.report(git.setsProgram, [`${name.text}=${value.text}`]);
  else if (INSECURE_SETTING.test(`${key}=${value.text}`)) invocation.report(git.weakensSetting, [name]);
  else if (!invocation.hasOption("--global --system"))
    invocation.report(file ? withWording(git.setsOption, "setsFileOption") : git.setsOption, [name]);
  else {
    const configFile = invocation.hasOption("--global")
      ? invocation.toTarget(`${invocation.getVariable("HOME").text}/.gitconfig`, "path")
      : undefined;
    invocation.report(git.setsGlobalOption, [name, configFile], { targets: [name.text] });
  }
}

function describePrintedKeys(invocation: ProgramInvocation, key: Value | undefined): string {
  if (!key?.known || invocation.hasOption("--get-urlmatch")) return "";
  return invocation.hasOption("--get-regexp --regexp") ? key.text : `^${key.text.replace(/[^\w-]/g, ".")}$`;
}

function analyseConfigGet(invocation: ProgramInvocation): void {
  const [key] = invocation.operands;
  const file = invocation.getOptionValue("--file");
  if (file) invocation.read(file);
  else if (!invocation.hasOption("--name-only")) checkPrintedSettings(invocation, describePrintedKeys(invocation, key));
  if (key && SECRET_KEY.test(key.text)) invocation.report(showsSecret, [key]);
  else invocation.report(git.readsRepository);
}

function analyseConfig(invocation: ProgramInvocation): void {
  if (invocation.hasOption("--edit")) invocation.report(editsSettings);
  else if (invocation.hasOption("--unset --unset-all --remove-section --rename-section")) analyseConfigSet(invocation);
  else if (invocation.operands.length < 2 || invocation.hasOption("--get --get-all --get-regexp --get-urlmatch --list"))
    analyseConfigGet(invocation);
  else analyseConfigSet(invocation);
}

export const configSpec: Spec = {
  // After the key, `-h` is a value.
  help: "",
  options: `--global --system --local --worktree -f|--file= --get --get-all --get-regexp --get-urlmatch -l|--list --add
    --replace-all --unset --unset-all --remove-section --rename-section -e|--edit --show-origin --show-scope --name-only
    --type= --bool --int --path -z|--null --default= --includes --no-includes --all --regexp --fixed-value`,
  operands: "text",
  effects: analyseConfig,
  commands: {
    "get list": analyseConfigGet,
    "set unset remove-section rename-section": analyseConfigSet,
    edit: editsSettings,
  },
};
