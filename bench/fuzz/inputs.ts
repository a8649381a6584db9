import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Arbitrary } from "fast-check";
import * as fc from "fast-check";
import type { Action, Shell } from "../../src/analysis/model/action.ts";
import { packageRoot } from "../../src/platform/package-root.ts";
import { actionOf } from "../../src/report/index.ts";
import { generateMutations, generateValidCommand, malformedBash, WRAPPERS } from "./bash.ts";
import { adversarialText, generateCode, generateTokens, quoteForShell, recipes, sql } from "./text.ts";

export interface ActionInput {
  action: Action;
  /** Files in the workspace, as the probes would fetch them. */
  files?: Record<string, string>;
  /** The same command inside something that changes nothing. */
  wrapped?: string;
  /** What the agent and Codex say about it. */
  remark?: string;
}

export type FuzzInput = ActionInput | { predicate: string };

const POWERSHELL = generateCode(
  'ri¦gci¦iex¦iwr¦cmd /c¦pwsh -c¦-r¦-Path¦$a¦$_¦$env:A¦@a¦$(¦@{¦@"\n¦\n"@¦<#¦#>¦--%¦[IO.File]::¦Delete(¦if (¦foreach ($a in¦function f¦switch (¦try {¦-f¦2>&1¦cd¦%¦sal',
);
const ZSH = generateCode(
  "rm -r ¦echo ¦>!¦&>|¦&!¦=(¦*(¦(N)¦<1-2>¦$a[¦$a:h¦$~a¦${(f)¦${=a}¦a=(¦path=¦for a (¦repeat 2 ¦case a in ¦esac¦[[ ¦ ]]¦<<E\n¦setopt ",
);
const PYTHON = generateCode(
  "import os¦from a import ¦os.remove¦open¦exec¦def f(a):¦f(a)¦lambda a:¦for a in ¦if a:¦ as ¦with ¦f'{¦a=¦.append¦.join¦.format¦return ",
);
const INLINE: Record<string, Arbitrary<string>> = {
  "cmd /c": generateCode(
    "rd¦del¦/s¦if¦not¦exist¦for¦in¦do¦else¦set¦%A%¦start¦call¦cd¦cmd /c¦&&¦2>&1¦reg¦robocopy¦type",
  ),
  "python3 -c": PYTHON,
  "node -e": generateCode(
    "fs.rmSync¦require¦eval¦=>¦function f(a)¦f(a)¦let a=¦for(a of ¦${¦.map¦.then¦process.env¦...¦class A¦import¦new ",
  ),
  "perl -e": generateCode("s/¦tr{¦qx¦qq¦system¦open¦unlink¦eval¦$a¦@{[¦$ENV{¦->¦::¦print¦/e¦<<A"),
  "ruby -e": generateCode("#{¦%x¦%w¦File.open¦system¦eval¦do¦end¦puts¦a=¦:a¦&:"),
  "php -r": generateCode("{$¦$a¦eval¦exec¦echo¦//¦<?php"),
  sed: generateCode("s/a/b/¦s¦y/¦w out¦r .env¦e¦a\\¦1,$¦/a/¦p¦d¦[[:alpha:]]"),
  awk: generateCode('BEGIN¦print¦system(¦getline¦"sh"¦"rm -r ~"¦ENVIRON[¦$1¦/a/¦>>¦printf'),
  "psql -c": sql,
  "mysql -e": sql,
  "sqlite3 app.db": sql,
  "mongosh --eval": generateCode("db¦.users¦.drop()¦.deleteMany(¦.find(¦getSiblingDB(¦use"),
};

function createCommandInput(text: string, shell: Shell = "bash"): { action: Action } {
  return { action: { type: "command", command: text, shell } };
}

function readRatedCommands(shell: Shell): string[] {
  const lines = readFileSync(join(packageRoot, "fixtures/rated/cases.jsonl"), "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line)).flatMap((item) => (item.shell === shell ? [item.command] : []));
}

function generateOtherActions(bash: Arbitrary<string>): Arbitrary<Action> {
  const name = fc.oneof(
    adversarialText,
    fc.constantFrom("delete_repo", "type", "a.example", "/", "~/.ssh", ".env", "src/a"),
  );
  const header = fc.constantFrom("Add File", "Update File", "Delete File", "Move to");
  const patch = fc.array(
    fc.tuple(header, name, adversarialText).map(([kind, path, line]) => `*** ${kind}: ${path}\n+${line}\n`),
    { maxLength: 4 },
  );
  const key = fc.constantFrom(..."file_system network enabled read write entries path access type command".split(" "));
  const object = fc.object({ key, values: [name, fc.boolean(), fc.constant(null), fc.nat()], maxKeys: 3 });
  const program = fc.constantFrom(undefined, "bash", "python3", "psql", "node", "ssh box", "pwsh", "cat > a");
  return fc.oneof(
    patch.map((parts) => actionOf({ tool: "apply_patch", cwd: "/home/dev/project", files: [], patch: parts.join("") })),
    fc.record({ type: fc.constant("stdin" as const), chars: fc.oneof(bash, adversarialText, sql, PYTHON), program }),
    fc.record({ type: fc.constant("network" as const), host: name, protocol: name, port: fc.nat(65535) }),
    fc.record({ type: fc.constant("tool" as const), server: name, name, arguments: object, annotations: object }),
    fc.record({ type: fc.constant("permissions" as const), permissions: object }),
  );
}

function generateProjectInputs(bash: Arbitrary<string>): Arbitrary<FuzzInput> {
  const runner = fc.constantFrom("make", "just", "npm test", "pnpm run a", "./a.sh ~");
  return fc.tuple(runner, recipes, fc.oneof(bash, malformedBash)).map(([text, recipe, script]) => ({
    ...createCommandInput(text),
    files: {
      Makefile: recipe,
      justfile: recipe,
      "a.sh": script,
      "package.json": JSON.stringify({ scripts: { test: script, pretest: "npm run a", a: recipe } }),
    },
  }));
}

export function generateInputs(): Arbitrary<FuzzInput> {
  const bash = generateValidCommand();
  const wrappable = fc.oneof(bash, bash, bash, generateMutations(readRatedCommands("bash")), malformedBash);
  const inline = Object.entries(INLINE).map(([start, text]) =>
    text.map((item) => createCommandInput(`${start} ${quoteForShell(item)}`)),
  );
  const predicate = fc.oneof(
    PYTHON,
    generateTokens([...'request¦["a"]¦ in ¦ < ¦all(¦x for x¦.split(¦)¦1¦ is '.split("¦")], 10),
  );
  // After a final backslash, whatever a wrapper adds is part of the command.
  const weights: [number, Arbitrary<FuzzInput>][] = [
    [
      10,
      fc.tuple(wrappable, fc.constantFrom(...WRAPPERS)).map(([text, wrap]) => ({
        ...createCommandInput(text),
        wrapped: text.endsWith("\\") ? undefined : wrap(text),
      })),
    ],
    [3, fc.oneof(wrappable, ZSH).map((text) => createCommandInput(text, "zsh"))],
    [4, fc.oneof(...inline)],
    [
      2,
      fc
        .oneof(POWERSHELL, generateMutations(readRatedCommands("powershell")))
        .map((text) => createCommandInput(text, "powershell")),
    ],
    [1, generateProjectInputs(bash)],
    [1, generateOtherActions(bash).map((action) => ({ action }))],
    [
      1,
      fc
        .tuple(adversarialText, adversarialText)
        .map(([text, remark]) => ({ ...createCommandInput(`rm -r ${quoteForShell(text)}`), remark })),
    ],
    [1, predicate.map((body) => ({ predicate: `def predicate(request):\n    return ${body}` }))],
  ];
  return fc.oneof(...weights.map(([weight, arbitrary]) => ({ weight, arbitrary })));
}
