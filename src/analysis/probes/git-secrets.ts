import { findSecrets, redactSecrets } from "../secrets/redact.ts";
import { requireResult } from "./disk.ts";
import { compileLineSearch } from "./line-search.ts";
import type { ProbeContext } from "./probe-context.ts";

interface ConfigParameters {
  path: string;
  /** An extended regular expression for the keys that are printed. */
  keyPattern: string;
  /** Only these files are read, as with `--global`. */
  scopeOptions: readonly string[];
}

/** The keys of the git settings that match `keyPattern` and hold a secret, such as a token in a remote's URL. */
export async function probeGitConfigSecrets(
  { disk, git }: ProbeContext,
  { path, keyPattern, scopeOptions }: ConfigParameters,
): Promise<string[] | null> {
  if (requireResult(await disk.getStats(requireResult(await disk.resolvePath(path)))) === null) return null;
  const listing = requireResult(await git(path, ["config", "--list", "--show-scope", "-z"])).split("\0");
  const secretKeys: string[] = [];
  for (let index = 0; index + 1 < listing.length; index += 2) {
    const setting = listing[index + 1] ?? "";
    const isInScope = scopeOptions.length === 0 || scopeOptions.includes(`--${listing[index]}`);
    const [key = ""] = setting.split("\n", 1);
    if (!isInScope || findSecrets(setting.replace("\n", "=")).length === 0) continue;
    const isPrinted = await compileLineSearch({ patterns: [keyPattern], syntax: "extended", ignoreCase: true });
    if (isPrinted(key)) secretKeys.push(redactSecrets(key));
  }
  return secretKeys.length > 0 ? secretKeys : null;
}
