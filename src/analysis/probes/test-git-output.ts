import { expect } from "vitest";
import { probeCommand, runGit } from "./test-environment.ts";

export const KEY = `ghp_${"A1b2C3".repeat(6)}`;

/** Checks that each command is rated high exactly if git prints the key, and returns those that are. */
export async function listLeakingCommands(commands: readonly string[]): Promise<string[]> {
  const leakingCommands: string[] = [];
  for (const command of commands) {
    const facts = await probeCommand(`git ${command}`);
    expect(JSON.stringify(facts)).not.toContain(KEY);
    const isPrinted = runGit(...command.split(" ")).includes(KEY);
    expect([command, facts.risk]).toEqual([command, isPrinted ? "high" : "low"]);
    if (isPrinted) leakingCommands.push(command);
  }
  return leakingCommands;
}
