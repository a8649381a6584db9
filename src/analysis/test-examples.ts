import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Shell } from "./model/action.ts";

/** One line of a `*.examples` file: `RISKS MARKS :: COMMAND`. docs/adding-programs.md describes the format. */
export interface CommandExample {
  line: string;
  command: string;
  shell: Shell;
  /** The accepted risk levels, or `fails`. */
  expectedRisks: string[];
  /** The assertions after the risk levels, such as `+deletion`. */
  marks: string[];
}

const SEPARATOR = " :: ";
const SHELL_MARKS = new Map<string, Shell>([
  ["ps", "powershell"],
  ["zsh", "zsh"],
]);

function parseExample(line: string): CommandExample {
  const separatorIndex = line.indexOf(SEPARATOR);
  if (separatorIndex < 0) throw new Error(`Example has no "${SEPARATOR}" separator: ${line}`);
  const [risks = "", ...marks] = line.slice(0, separatorIndex).trim().split(/\s+/);
  return {
    line,
    command: line.slice(separatorIndex + SEPARATOR.length).replaceAll("⏎", "\n"),
    shell: marks.map((mark) => SHELL_MARKS.get(mark)).find(Boolean) ?? "bash",
    expectedRisks: risks.split("|"),
    marks: marks.filter((mark) => !SHELL_MARKS.has(mark)),
  };
}

/** The paths of all example files, relative to this directory. */
export function listExampleFiles(): string[] {
  return globSync("**/*.examples", { cwd: import.meta.dirname }).sort();
}

export function readExamples(file: string): CommandExample[] {
  return readFileSync(join(import.meta.dirname, file), "utf8")
    .split(/\r?\n/)
    .filter((line) => line.trim() && !line.startsWith("#"))
    .map(parseExample);
}
