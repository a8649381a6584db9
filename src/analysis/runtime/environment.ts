import { defineEffect } from "../model/effects.ts";
import { collectTaint, createLiteral, createToken, createUnknownValue, type Value } from "../model/value.ts";
import { createWordSet } from "../paths/names.ts";
import { isCredentialName } from "../paths/secrets.ts";
import type { Context } from "./context.ts";
import { type Frame, getHomeDirectory, getWorkingDirectories } from "./frame.ts";
import { recordEffect } from "./record.ts";
import { isSafeVariable, mayBeExported } from "./safe-variables.ts";
import { INHERITED } from "./scope.ts";

const PLAIN_TOKEN_VARIABLES = createWordSet(`
  ? $ ! # - RANDOM SRANDOM SECONDS LINENO PPID BASHPID UID EUID USER LOGNAME HOSTNAME HOSTTYPE OSTYPE MACHTYPE TERM LANG
  LC_ALL COLUMNS LINES SHLVL BASH_VERSION ZSH_VERSION EPOCHSECONDS EPOCHREALTIME PIPESTATUS OPTIND`);
const ORDINARY_VARIABLES = createWordSet(`
  PATH SHELL OLDPWD EDITOR VISUAL PAGER DISPLAY TZ CI NODE_ENV VIRTUAL_ENV CONDA_PREFIX CONDA_DEFAULT_ENV JAVA_HOME GOPATH
  GOROOT PYTHONPATH NODE_PATH LD_LIBRARY_PATH MANPATH CARGO_HOME NVM_DIR ANDROID_HOME AWS_PROFILE AWS_REGION KUBECONFIG
  SSH_AUTH_SOCK RAILS_ENV PS1 0 BASH_SOURCE`);
const HOME_RELATIVE_PATHS = new Map([
  ["HOME", ""],
  ["USERPROFILE", ""],
  ["CODEX_HOME", "/.codex"],
  ["XDG_CONFIG_HOME", "/.config"],
  ["XDG_CACHE_HOME", "/.cache"],
  ["XDG_DATA_HOME", "/.local/share"],
]);

/** A variable that every environment has, or that is clearly not a secret, so that printing it is not reported. */
export function isOrdinaryVariable(name: string): boolean {
  return ORDINARY_VARIABLES.has(name);
}

/** The value of a variable that the command did not set. */
export function getInheritedValue(frame: Frame, name: string): Value {
  const relativePath = HOME_RELATIVE_PATHS.get(name);
  if (relativePath !== undefined)
    return relativePath ? createToken(getHomeDirectory(frame) + relativePath) : createLiteral(getHomeDirectory(frame));
  if (name === "PWD") return getWorkingDirectories(frame)[0] as Value;
  if (name === "IFS") return createLiteral(" \t\n");
  if (name === "TMPDIR") return createToken("/tmp");
  if (PLAIN_TOKEN_VARIABLES.has(name)) return createToken(`$${name}`);
  if (ORDINARY_VARIABLES.has(name)) return createUnknownValue(`$${name}`);
  return {
    ...createUnknownValue(`$${name}`, isCredentialName(name) ? { credentials: [name] } : undefined),
    ifEmpty: "",
  };
}

export function getVariableValue(frame: Frame, name: string): Value {
  const bindings = frame.scope.get(name);
  const values = bindings.map((binding) =>
    binding === INHERITED ? getInheritedValue(frame, name) : (binding.elements[0] ?? createLiteral("")),
  );
  return values.length === 1 ? (values[0] as Value) : createUnknownValue(`$${name}`, collectTaint(values));
}

const CODE_LOADING_VARIABLES = createWordSet("LD_PRELOAD LD_AUDIT DYLD_INSERT_LIBRARIES BASH_ENV ZDOTDIR GCONV_PATH");
const COMMAND_VARIABLES = createWordSet(`
  GIT_SSH_COMMAND GIT_SSH GIT_PAGER GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_EXTERNAL_DIFF GIT_ASKPASS GIT_PROXY_COMMAND PAGER
  MANPAGER EDITOR VISUAL BROWSER SSH_ASKPASS SUDO_ASKPASS PROMPT_COMMAND RSYNC_RSH LESSOPEN LESSCLOSE AWS_PAGER GH_PAGER
  SYSTEMD_PAGER KUBECTL_EXTERNAL_DIFF RUSTC_WRAPPER`);
const PROGRAM_SETTING_VARIABLES = createWordSet(`
  PATH LD_LIBRARY_PATH DYLD_LIBRARY_PATH PYTHONSTARTUP PYTHONHOME PERL5OPT RUBYOPT GIT_EXEC_PATH GIT_CONFIG_GLOBAL
  GIT_CONFIG_SYSTEM GIT_CONFIG_COUNT GIT_CONFIG_PARAMETERS GIT_DIR GIT_WORK_TREE GIT_TEMPLATE_DIR RIPGREP_CONFIG_PATH
  TAR_OPTIONS CDPATH GLOBIGNORE CURL_HOME WGETRC PS4 SHELLOPTS HOME XDG_CONFIG_HOME LESS GREP_OPTIONS
  BASH_CMDS BASH_ALIASES`);
const LOADING_OPTION = /(?:^|\s)(?:-r|--require|--import|--(?:experimental-)?loader|-javaagent|-agentpath)\b/;

const injectsCode = defineEffect("shell:injectsCode", "high", "execution");
const passesVariable = defineEffect("effects:passesVariable", "medium", "execution");
const changesPrograms = defineEffect("shell:changesPrograms", "medium", "execution");

/** Reports a variable that can reach a program, unless it is known to be safe. */
export function checkVariable(context: Context, name: string, value: Value, isExported = true): void {
  if (isSafeVariable(name, value.known ? value.text : null)) return;
  if (CODE_LOADING_VARIABLES.has(name) && value.text !== "") {
    context.report(injectsCode, [], { name, value: value.text });
    context.recordUnknown("shell:unknown.script", { path: value.text });
  } else if (COMMAND_VARIABLES.has(name)) {
    const dialect = name === "PROMPT_COMMAND" ? "bash" : "sh";
    context.report(changesPrograms, [], { name, value: value.text });
    context.runShell({ ...value, text: value.text.replace(/^\|+/, "") }, { stdin: null, dialect });
  } else if (/^(?:NODE_OPTIONS|JAVA_TOOL_OPTIONS)$/.test(name) && (!value.known || LOADING_OPTION.test(value.text))) {
    context.report(/data:|https?:/.test(value.text) ? injectsCode : changesPrograms, [], { name, value: value.text });
    context.recordUnknown("shell:unknown.script", { path: value.text });
  } else if (/^PS[04]$/.test(name) && /\$\(|`/.test(value.text)) {
    context.runShell({ ...value, text: `: "${value.text}"` }, { stdin: null });
  } else if (PROGRAM_SETTING_VARIABLES.has(name)) {
    context.report(changesPrograms, [], { name, value: value.text });
  } else if (mayBeExported(name) && !context.frame.executionHost) {
    context.frame.findings.recordUnknownName("effects:unknown.setting", name);
  } else if (isExported && !context.frame.executionHost) {
    recordEffect(context.frame, passesVariable, [{ type: "name", value: name, resolved: true }]);
  }
}
