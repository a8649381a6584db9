import { posix } from "node:path";
import { isWithin } from "../../platform/path-containment.ts";
import { getToolchainSelectors } from "../spec/toolchains.ts";
import { readTextFile } from "./git-config.ts";
import type { ProbeContext } from "./probe-context.ts";

/** The files in `path` or above it that select code for `program`. Those in `home` itself are the user's own. */
export async function probeToolchain(
  { disk }: ProbeContext,
  { path, program, home }: { path: string; program: string; home: string },
): Promise<string[] | null | undefined> {
  const [start, realHome] = [await disk.resolvePath(path), await disk.resolvePath(home)];
  if (start === undefined) return undefined;
  const files: string[] = [];
  for (let directory = start; !isWithin(realHome ?? home, directory); directory = posix.dirname(directory)) {
    for (const [name, pattern] of getToolchainSelectors(program)) {
      const text = await readTextFile(disk, posix.join(directory, name));
      if (text === undefined) return undefined;
      if (text !== null && pattern.test(text)) files.push(posix.join(directory, name));
    }
  }
  return files.length > 0 ? files : null;
}
