import { createLiteral, createUnknownValue, joinValues, type Value } from "../../model/value.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { ProgramTable } from "../../spec/spec.ts";
import { printToken } from "./printing.ts";
import { forwardSelection, readInputs } from "./text.ts";
import { printVariableNames } from "./variable-names.ts";

/** Reports the commands of a sed script that run a program or access a file: `e`, `r` and `w`. */
class SedScanner {
  private position = 0;
  /** Whether the script only selects lines, without modifying them. */
  onlySelectsLines = true;
  private readonly invocation: ProgramInvocation;
  private readonly script: string;

  constructor(invocation: ProgramInvocation, script: string) {
    this.invocation = invocation;
    this.script = script;
  }

  /** Returns whether the whole script was parsed. */
  scanScript(): boolean {
    while (this.position < this.script.length) {
      this.readMatch(/(?:[\s;{}!,~+\dIM]|\$\(\(…\)\)|\$\([^()]*\)|\$\{[^{}]*\}|\$[A-Z_]{2,}|\$)*/y);
      const command = this.script[this.position++];
      if (command === undefined) break;
      if (!this.readCommand(command)) return false;
    }
    return true;
  }

  private readMatch(pattern: RegExp): string {
    pattern.lastIndex = this.position;
    const text = pattern.exec(this.script)?.[0] ?? "";
    this.position += text.length;
    return text;
  }

  private skipToDelimiter(delimiter: string | undefined, isPattern: boolean): boolean {
    while (this.position < this.script.length) {
      const character = this.script[this.position++];
      if (character === delimiter) return true;
      if (character === "\\") this.position++;
      else if (character === "[" && isPattern) this.readMatch(/\^?\]?(?:\[:\w+:\]|[^\]\n]){0,200}\]/y);
    }
    return false;
  }

  private readRestOfLine(): string {
    return this.readMatch(/[^\n]*/y).trim();
  }

  private readCommand(command: string): boolean {
    if (command === "/" || command === "\\")
      return this.skipToDelimiter(command === "/" ? "/" : this.script[this.position++], true);
    this.onlySelectsLines &&= "pdqQn".includes(command);
    if (command === "s" || command === "y") return this.readSubstitution(command);
    if ("aic".includes(command)) this.readMatch(/(?:\\[\s\S]|[^\n\\])*\\?/y);
    else if (command === "#") this.readRestOfLine();
    else if (":btTv".includes(command)) this.readMatch(/[^\n;]*/y);
    else if (command === "r" || command === "R") this.invocation.read(this.readRestOfLine());
    else if (command === "w" || command === "W") this.invocation.overwrite(this.readRestOfLine());
    else if (command === "e")
      this.invocation.runShell(this.readRestOfLine() || createUnknownValue("$(sed)", this.invocation.stdin?.taint));
    else return "pPdDnNgGhHxlqQzF=".includes(command);
    return true;
  }

  private readSubstitution(command: string): boolean {
    const delimiter = this.script[this.position++];
    if (!this.skipToDelimiter(delimiter, command === "s") || !this.skipToDelimiter(delimiter, false)) return false;
    if (this.readMatch(/[gpiImMe\d]*/y).includes("e"))
      this.invocation.checkCode(createUnknownValue("$(sed)", this.invocation.stdin?.taint));
    return true;
  }
}

const MASKS_VALUES = /^s\/=\.[*+]\$?\/[^&\\/]*\/g?$/;

/** Substitutions that quote a file name for `xargs` or drop its leading `./`, and so leave it the same file. */
const KEEPS_FILE_NAME = /^s([/|,#])(?: \1\\\\ |(?:\.|["' ])\1\\\\&|\.\*\1"&"|[\^$]\1"|\^\\\.\\?\/\1)\1g?$/;

function analyseSed(invocation: ProgramInvocation): void {
  // BSD sed takes the backup suffix as a separate argument.
  const hasSuffix =
    invocation.hasOption("-i") &&
    !invocation.getOptionValue("-i") &&
    /^(?:|\.\w+|bak|orig)$/.test(invocation.operands[0]?.text ?? "-");
  const operands = invocation.operands.slice(hasSuffix && invocation.operands.length > 1 ? 1 : 0);
  const inlineScripts = invocation.hasOption("-e -f") ? invocation.getOptionValues("-e") : operands.slice(0, 1);
  const paths = operands.slice(invocation.hasOption("-e -f") ? 0 : 1);
  const scripts: (Value | string)[] = [
    ...inlineScripts,
    ...invocation.getOptionValues("-f").map((path) => invocation.loadScript(path) ?? ""),
  ];
  const script = joinValues(scripts.length > 0 ? scripts : [""], "\n");
  const scanner = new SedScanner(invocation, script.text);
  const isParsed = scanner.scanScript();
  if (!(script.known || script.isPlainToken)) invocation.recordUnknown("shell:unknown.code");
  else if (!isParsed) invocation.recordUnknown("shell:unknown.sedScript");
  if (!invocation.hasOption("-i") && MASKS_VALUES.test(script.text) && printVariableNames(invocation, paths)) return;
  const keepsFileNames = script.text.split(/[\n;]/).every((command) => KEEPS_FILE_NAME.test(command));
  const suffix = invocation.getOptionValue("-i");
  // GNU sed takes a separate suffix for a file, and then keeps no backup.
  const keepsBackup = suffix?.known && /^[\w.~-]+$/.test(suffix.text);
  const deletesAllLines =
    /^(?:1,\$)?d$/.test(script.text) || (invocation.hasOption("-n") && !/[pPlw=aic]/.test(script.text));
  if (invocation.hasOption("-i") && deletesAllLines)
    for (const path of paths) invocation.overwrite(path, createLiteral(""));
  else if (invocation.hasOption("-i"))
    for (const path of paths) invocation.edit(path, { wording: keepsBackup ? "editsWithBackup" : undefined });
  else if (invocation.stdin?.isPlainToken && paths.length === 0) printToken(invocation);
  else
    forwardSelection(
      invocation,
      readInputs(invocation, paths).filter(() => scanner.onlySelectsLines || keepsFileNames),
    );
}

export const streamEditorPrograms: ProgramTable = {
  "sed gsed": {
    options: `-n|--quiet|--silent -E|-r|--regexp-extended -s|--separate -u|--unbuffered -z|--null-data -l= -e|--expression=
      -f|--file= -i|-I|--in-place=? --posix --debug --sandbox --follow-symlinks`,
    effects: analyseSed,
  },
  sd: {
    options: "-p|--preview -F|-s|--fixed-strings -f|--flags= -n=",
    effects: (invocation) => {
      const paths = invocation.operands.slice(2);
      if (paths.length === 0 || invocation.hasOption("-p")) readInputs(invocation, paths);
      else for (const path of paths) invocation.edit(path);
    },
  },
};
