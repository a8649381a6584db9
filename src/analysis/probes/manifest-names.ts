import type { ProbeContext } from "./probe-context.ts";
import { listDirectory } from "./walk.ts";

/** The files in the directory `path` that kubectl reads as manifests. */
export async function probeManifestNames({ disk }: ProbeContext, { path }: { path: string }): Promise<string[] | null> {
  const directory = await disk.resolvePath(path);
  if (directory === undefined || !(await disk.getStats(directory))?.isDirectory()) return null;
  const { items, complete } = await listDirectory(disk, directory);
  const names = items.map(({ name }) => name).filter((name) => /\.(?:ya?ml|json)$/.test(name));
  return complete ? names.sort() : null;
}
