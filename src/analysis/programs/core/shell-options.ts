import { recordUnknownSyntax } from "../../languages/shell/dialect.ts";
import { type ShellOption, setOption } from "../../languages/shell/options.ts";
import { createWordSet } from "../../paths/names.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { printEnvironment } from "./printing.ts";

const MODELLED_OPTIONS = new Map<string, ShellOption>([
  ["errexit", "errexit"],
  ["allexport", "allexport"],
  ["globstar", "globstar"],
  ["dotglob", "dotglob"],
  ["globdots", "dotglob"],
  ["nocaseglob", "nocaseglob"],
  ["lastpipe", "lastpipe"],
  ["shwordsplit", "shwordsplit"],
]);
/** Options that, on or off, make no command do more than the analysis reports. */
const IGNORED_OPTIONS = createWordSet(`
  nounset unset pipefail xtrace verbose errtrace functrace noclobber clobber monitor notify hashall nullglob failglob nomatch
  nonomatch extglob inheriterrexit expandaliases nocasematch errreturn localoptions histappend checkwinsize history
  histexpand interactivecomments vi emacs noglob`);
const OPTION_LETTERS = new Map(
  Object.entries({
    e: "errexit",
    a: "allexport",
    u: "nounset",
    x: "xtrace",
    v: "verbose",
    C: "noclobber",
    m: "monitor",
  }),
);
/** These letters mean something else in zsh. */
const BASH_LETTERS = new Map(
  Object.entries({ E: "errtrace", T: "functrace", h: "hashall", H: "histexpand", b: "notify", f: "noglob" }),
);

function applyShellOption(invocation: ProgramInvocation, spelling: string, isEnabled: boolean, flag?: string): void {
  const name = spelling.toLowerCase().replaceAll("_", "");
  const option = MODELLED_OPTIONS.get(name);
  if (option) setOption(invocation.frame, option, isEnabled);
  else if (!IGNORED_OPTIONS.has(name))
    recordUnknownSyntax(invocation.frame, [invocation.program, flag ?? [], spelling].flat().join(" "));
}

export function analyseSet(invocation: ProgramInvocation): void {
  const { scope, dialect } = invocation.frame;
  if (invocation.args.length === 0) printEnvironment(invocation);
  for (const [index, { text }] of invocation.args.entries()) {
    if (/^[-+]\w*o$/.test(invocation.args[index - 1]?.text ?? "")) continue;
    if (text === "--" || !/^[-+]/.test(text)) {
      scope.set("@", { elements: invocation.args.slice(text === "--" ? index + 1 : index) });
      return;
    }
    for (const letter of text.slice(1)) {
      const optionName = OPTION_LETTERS.get(letter) ?? (dialect === "zsh" ? undefined : BASH_LETTERS.get(letter));
      const name = letter === "o" ? invocation.args[index + 1]?.text : (optionName ?? text.charAt(0) + letter);
      const flag = letter === "o" ? `${text.charAt(0)}o` : undefined;
      if (name !== undefined) applyShellOption(invocation, name, text.startsWith("-"), flag);
    }
  }
}

export function analyseShopt(invocation: ProgramInvocation): void {
  const isEnabled = invocation.hasOption("-s");
  if (isEnabled || invocation.hasOption("-u"))
    for (const { text } of invocation.operands) applyShellOption(invocation, text, isEnabled, isEnabled ? "-s" : "-u");
}

/** zsh's `setopt` and `unsetopt`. */
export function analyseSetopt(invocation: ProgramInvocation): void {
  if (invocation.frame.dialect !== "zsh") invocation.recordUnknown("shell:unknown.program");
  else for (const { text } of invocation.args) applyShellOption(invocation, text, invocation.program === "setopt");
}
