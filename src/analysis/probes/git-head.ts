import type { ProbeContext } from "./probe-context.ts";

const HEAD_FILE = "/.git/HEAD";

/** The content of `DIRECTORY/.git/HEAD`, read from the repository that contains DIRECTORY. */
export async function readHeadText(probeContext: ProbeContext, path: string): Promise<string | undefined> {
  if (!path.endsWith(HEAD_FILE)) return undefined;
  const branch = await probeContext.git(path.slice(0, -HEAD_FILE.length) || "/", ["symbolic-ref", "--quiet", "HEAD"]);
  return branch && `ref: ${branch}`;
}
