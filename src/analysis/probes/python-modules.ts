import { isStandardModule } from "../languages/python/standard-modules.ts";
import type { ProbeContext } from "./probe-context.ts";
import { listDirectory } from "./walk.ts";

const MODULE_FILE = /^(\w+)\.(?:py[cwd]?|(?:[\w-]+\.)?so)$/i;
/** Nothing installed has these names, so that even a directory without `__init__.py` is imported. */
const OPTIONAL_PACKAGE = /^(?:org|java)$/;
const MAX_NAMES = 5;

/** The files and packages in the directory `path` that Python would import in place of a standard module, or of any. */
export async function probePythonModules(
  { disk }: ProbeContext,
  { path, anyModule }: { path: string; anyModule: boolean },
): Promise<string[] | null | undefined> {
  const directory = await disk.resolvePath(path);
  if (directory === undefined) return undefined;
  if ((await disk.getStats(directory)) === null) return null;
  const { items, complete } = await listDirectory(disk, directory);
  const names: string[] = [];
  for (const entry of items) {
    const module = MODULE_FILE.exec(entry.name)?.[1];
    if (!(anyModule ? /^\w+$/.test(module ?? entry.name) : isStandardModule(module ?? entry.name))) continue;
    if (module) names.push(entry.name);
    else if (!entry.isFile()) {
      const real = await disk.resolvePath(`${directory}/${entry.name}`);
      const listing = real === undefined ? undefined : await listDirectory(disk, real);
      const isPackage = listing?.items.some(({ name }) => MODULE_FILE.exec(name)?.[1] === "__init__");
      const isImportable =
        isPackage ||
        (OPTIONAL_PACKAGE.test(entry.name) && listing?.items.some(({ name }) => /^(?:python|lang)\b/.test(name)));
      if (isImportable || !listing?.complete) names.push(`${entry.name}/`);
    }
  }
  if (names.length > 0) return names.slice(0, MAX_NAMES);
  return complete ? null : undefined;
}
