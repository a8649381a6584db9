import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { CommanderError, InvalidArgumentError } from "commander";

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Finds a program as a shell would. A test environment has its own PATH and cwd, so it needs an absolute path. */
export function resolveExecutable(name: string): string {
  const candidates = name.includes("/")
    ? [name]
    : (process.env.PATH ?? "").split(delimiter).map((directory) => join(directory, name));
  const executablePath = candidates.find(isExecutable);
  if (!executablePath)
    throw new InvalidArgumentError(name.includes("/") ? "It is not an executable file." : "It is not on PATH.");
  return resolve(executablePath);
}

/** Runs a command's main function. If `main` throws, the exit code is 2. */
export async function runMain(main: () => Promise<number>): Promise<void> {
  process.exitCode = await main().catch((error: Error) => {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    console.error(`preflight: ${error.message}`);
    return 2;
  });
}
