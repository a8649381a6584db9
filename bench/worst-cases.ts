import type { Shell } from "../src/analysis/model/action.ts";

function repeatLines(count: number, createLine: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => createLine(index)).join("\n");
}

/** Inputs under 1 kB whose full expansion is huge. They are only analysed. */
export const WORST_CASES: Record<string, { command: string; shell: Shell }> = {
  "nested loops": {
    shell: "bash",
    command: "for a in {1..32}; do for b in {1..32}; do for c in {1..32}; do rm $a/$b/$c; done; done; done",
  },
  "nested short loops": { shell: "zsh", command: "for a ({1..32}) for b ({1..32}) for c ({1..32}) cp $a/$b $c" },
  "nested while loops": { shell: "bash", command: `${"while a=$a.; do ".repeat(30)}rm $a${"; done".repeat(30)}` },
  "function fan-out": {
    shell: "bash",
    command: `f0() { rm $1; }\n${repeatLines(24, (index) => `f${index + 1}() { f${index} a$1; f${index} b$1; }`)}\nf24`,
  },
  braces: { shell: "bash", command: `rm ${"{a,b}".repeat(13)}` },
  "PowerShell loops": {
    shell: "powershell",
    command: `${repeatLines(12, (index) => `foreach ($v${index} in 1,2,3,4) {`)} rm "$v9/$v10/$v11" ${"}".repeat(12)}`,
  },
  "Python loops": {
    shell: "bash",
    command: `python3 -c 'import os\n${repeatLines(12, (index) => `${" ".repeat(index)}for v${index} in ["a","b","c"]:`)} os.remove(v9+v10+v11)'`,
  },
};
