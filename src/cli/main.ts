#!/usr/bin/env node
/**
 * The `preflight` executable:
 * 1. Look up the first argument in `COMMANDS`.
 * 2. Load that command's bundle alone, and call its `run` with the remaining arguments.
 * 3. Exit with the code that it returns, or print its error and exit with 2.
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadBundle } from "../platform/load-bundle.ts";
import { packageRoot } from "../platform/package-root.ts";
import type { CommandRunner } from "./support/define-command.ts";

/** Each file in commands/ is one bundle, loaded only when it is called. */
interface CommandModule {
  run: CommandRunner;
}

const COMMANDS = new Map([
  ["explain", "print the risk report for a command, which is never run"],
  ["review", "the reference reviewer"],
  ["inbox", "answer the approvals of every Codex process in one list"],
  ["conform", "run the conformance suite on a Codex executable"],
  ["demo", "open the real Codex on a scripted model, with no account"],
  ["doctor", "check the set-up with a harmless dry run"],
  ["log", "list past decisions and show their reports"],
  ["predicates", "list, revoke, suggest and check approval predicates"],
  ["undo", "restore what an approved action deleted or overwrote"],
  ["install", "add the report hook to stock Codex"],
  ["uninstall", "remove that hook"],
  ["hook", "the hook itself, called by stock Codex"],
  ["patch", "check, build or refresh the patches for a Codex release"],
]);

function formatUsage(): string {
  const rows = [...COMMANDS].map(([name, summary]) => `  ${name.padEnd(12)}${summary}\n`).join("");
  return `Usage: preflight COMMAND [OPTIONS]\n\n${rows}\nRun "preflight COMMAND --help" for its options.\n`;
}

async function main([name = "--help", ...args]: string[]): Promise<number> {
  if (COMMANDS.has(name)) return loadBundle<CommandModule>(`command-${name}`).run(args);
  if (name === "--version" || name === "-V") {
    console.log(JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8")).version);
  } else if (name === "--help" || name === "-h" || name === "help") {
    process.stdout.write(formatUsage());
  } else {
    throw new Error(`unknown command ${JSON.stringify(name)}\n\n${formatUsage()}`);
  }
  return 0;
}

main(process.argv.slice(2)).then(
  (code) => {
    process.exitCode = code;
  },
  (error: Error) => {
    console.error(`preflight: ${error.message}`);
    process.exitCode = 2;
  },
);
