import { posix } from "node:path";
import type { GlobOptions } from "../languages/shell/options.ts";
import type { ReadScope } from "../model/read-scope.ts";
import { isSecretPath } from "../paths/secrets.ts";
import { classifyFile, isOrdinaryKind } from "../secrets/file-kinds.ts";
import { requireResult } from "./disk.ts";
import { expandGlob } from "./expand.ts";
import { type OrdinaryFile, type ReachedSecrets, scanForKeys } from "./key-scan.ts";
import { isKernelPath } from "./mounts.ts";
import type { ProbeContext } from "./probe-context.ts";
import { MAX_CONTENT_BYTES, SecretDetector } from "./secret-detector.ts";
import { type TraversedFile, traverseFiles } from "./traverse.ts";

const MAX_FILE_COUNT = 200_000;
const MAX_LISTED_SECRETS = 8;
/** Once a secret is found, the rating is settled and a large tree is not worth finishing. */
const MAX_FILE_COUNT_AFTER_SECRET = 2000;

export interface ReadParameters {
  path: string;
  home: string;
  /** The working directory, against which filters with a slash are matched. */
  cwd: string;
  /** Present if `path` has wildcards. */
  glob?: GlobOptions;
  recursive?: boolean;
  scope?: ReadScope;
}

async function listOperands({ disk }: ProbeContext, { path, glob }: ReadParameters): Promise<string[]> {
  if (isKernelPath(path)) return [path];
  const expansion = glob && (await expandGlob(disk, path, true, glob));
  if (expansion?.complete === false) throw new Error(`Could not expand ${path}`);
  // A pattern that matches nothing is passed on as it is written.
  return expansion?.paths.length ? expansion.paths : [requireResult(await disk.resolvePath(path))];
}

/** The files from which a read would show a secret. Their content never leaves this module. */
export async function probeSecrets(
  probeContext: ProbeContext,
  parameters: ReadParameters,
): Promise<ReachedSecrets | null> {
  const { disk } = probeContext;
  const { recursive, scope = {} } = parameters;
  const home = (await disk.resolvePath(parameters.home)) ?? parameters.home;
  const cwd = (await disk.resolvePath(parameters.cwd)) ?? parameters.cwd;
  const detector = new SecretDetector(probeContext, scope);
  const secretPaths = new Set<string>();
  const ordinaryFiles: OrdinaryFile[] = [];
  let fileCount = 0;
  for (const operand of await listOperands(probeContext, parameters)) {
    if (isKernelPath(operand) && !isSecretPath(operand) && !recursive) continue;
    const isDirectory = requireResult(await disk.getStats(operand))?.isDirectory();
    if (isDirectory && !recursive) continue;
    const files: AsyncIterable<TraversedFile> | TraversedFile[] = isDirectory
      ? traverseFiles(probeContext, operand, posix.relative(cwd, operand), scope)
      : [{ path: operand }];
    for await (const { path, isRead } of files) {
      if (++fileCount > MAX_FILE_COUNT) throw new RangeError(`More than ${MAX_FILE_COUNT} files`);
      const kind = classifyFile(path, home);
      if (!kind) continue;
      // A small file that is named, or a likely place for a key, is checked whatever the limits of the scan.
      const isLikely = isDirectory
        ? kind === "data" && posix.basename(path).startsWith(".")
        : !parameters.glob || kind === "data";
      if (isOrdinaryKind(kind) && (!isLikely || ((await disk.getStats(path))?.size ?? 0) > MAX_CONTENT_BYTES))
        ordinaryFiles.push({ path, kind, isRead });
      else if (isRead?.() !== false && (await detector.exposesSecret(path, kind))) secretPaths.add(path);
      if (secretPaths.size >= (fileCount > MAX_FILE_COUNT_AFTER_SECRET ? 1 : MAX_LISTED_SECRETS))
        return { paths: [...secretPaths], isPartial: false };
    }
  }
  const { paths, isPartial } = await scanForKeys(disk, detector, ordinaryFiles, secretPaths.size > 0);
  const allPaths = [...new Set([...secretPaths, ...paths])].slice(0, MAX_LISTED_SECRETS);
  return allPaths.length > 0 || isPartial ? { paths: allPaths, isPartial } : null;
}
