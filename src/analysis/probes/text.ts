import { isSecretPath } from "../paths/secrets.ts";
import { readHeadText } from "./git-head.ts";
import type { ProbeContext } from "./probe-context.ts";

const MAX_TEXT_BYTES = 256 << 10;

/** The content of a script or a manifest; `null` if there is no regular file that may be quoted. */
export async function probeText(
  probeContext: ProbeContext,
  { path }: { path: string },
): Promise<string | null | undefined> {
  const { disk } = probeContext;
  const real = await disk.resolvePath(path);
  if (real === undefined) return undefined;
  // Whatever is analysed may be quoted in the report.
  if ([path, real].some((name) => isSecretPath(name.toLowerCase()))) return null;
  const entry = await disk.getStats(real);
  if (entry === undefined) return undefined;
  if (entry?.isFile()) return (await disk.readFile(real, MAX_TEXT_BYTES))?.toString();
  return (await readHeadText(probeContext, path)) ?? null;
}
