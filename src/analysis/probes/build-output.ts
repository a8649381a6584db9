import { posix } from "node:path";
import type { Disk } from "./disk.ts";
import type { ProbeContext } from "./probe-context.ts";
import { findRepositoryRoot, toLiteralPathspec } from "./repository.ts";

const MAX_MANIFEST_BYTES = 256 << 10;
const OUTPUT_OPTION = /(?:--out-?dir|--output(?:-path|-dir)?|-[do])[= ](?:\.\/)?([\w.-]+)/gi;

/** The output directories that the package.json text `manifest` declares. */
function parseOutputDirectories(manifest: string): string[] {
  try {
    const { scripts = {}, main, module, types, exports } = JSON.parse(manifest.trim());
    const buildScripts = Object.entries(scripts).filter(([name]) =>
      /^(?:build|compile|prepare|prepack|prepublish)/.test(name),
    );
    if (buildScripts.length === 0) return [];
    const entryPoints = JSON.stringify([main, module, types, exports]).matchAll(
      /"(?:\.\/)?([\w.-]+)\/[^"]*\.[cm]?[jt]s"/g,
    );
    return [...entryPoints, ...buildScripts.join("\n").matchAll(OUTPUT_OPTION)].map(([, directory]) => directory ?? "");
  } catch {
    return [];
  }
}

/** Whether the package.json beside a directory names it as the output of its build. */
export async function isDeclaredOutput(disk: Disk, directory: string): Promise<boolean> {
  const manifest = await disk.readFile(posix.join(directory, "../package.json"), MAX_MANIFEST_BYTES);
  return manifest !== undefined && parseOutputDirectories(manifest.toString()).includes(posix.basename(directory));
}

/** Whether `directory` is a declared build output and git ignores all of its files. */
export async function isBuildOutput({ disk, git }: ProbeContext, directory: string): Promise<boolean> {
  if (!(await isDeclaredOutput(disk, directory))) return false;
  const root = await findRepositoryRoot(disk, posix.dirname(directory));
  if (!root) return false;
  const gitArguments = [
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
    "--",
    toLiteralPathspec(root, directory),
  ];
  return (await git(root, gitArguments)) === "";
}
