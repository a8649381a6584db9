import { posix } from "node:path";
import { isWithin } from "../../platform/path-containment.ts";
import { listTrustedDirectories } from "../../platform/search-path.ts";
import type { Surroundings } from "../model/action.ts";
import type { Disk } from "./disk.ts";

const MAX_OUTPUT_BYTES = 64 << 20;

/**
 * Only plumbing that reads the index, refs and objects is ever run. It never hashes a worktree file, so no filter,
 * diff driver or submodule is started. These disable the rest: the file monitor, hooks, and fetching on demand.
 */
export const GLOBAL_OPTIONS = [
  "--no-pager",
  "--no-optional-locks",
  "-c",
  "core.fsmonitor=",
  "-c",
  "core.hooksPath=/dev/null",
];
const FIXED_ENVIRONMENT = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none", GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" };

/** Inherited by the command, and so by the probes. */
const CONFIG_VARIABLE = /^(?:HOME|XDG_CONFIG_HOME|GIT_CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM|COUNT|(?:KEY|VALUE)_\d+))$/;
/** With one of these, the command acts on another repository than the one that the probes would find. */
const RELOCATING_VARIABLES = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

export interface GitRunner {
  /** Standard output, or `undefined` on failure or timeout. */
  (directory: string, gitArguments: readonly string[], input?: string): Promise<string | undefined>;
  /** Locates git in advance, so that the lookup is not queued behind a long walk. */
  prepare(): Promise<GitInstallation | undefined>;
}

export interface GitInstallation {
  program: string;
  path: string;
}

/** The first git on PATH that is in none of the `untrusted` directories, through a link or otherwise. */
async function findGit(disk: Disk, untrusted: readonly string[]): Promise<GitInstallation | undefined> {
  const realUntrusted = await Promise.all(untrusted.map((directory) => disk.resolvePath(directory)));
  const isTrusted = (path: string | undefined): path is string =>
    path !== undefined && ![...untrusted, ...realUntrusted].some((directory) => directory && isWithin(path, directory));
  for (const directory of listTrustedDirectories(isTrusted)) {
    if (!isTrusted(await disk.resolvePath(directory))) continue;
    const program = await disk.resolvePath(posix.join(directory, "git"));
    const entry = isTrusted(program) ? await disk.getStats(program) : undefined;
    if (program && entry?.isFile() && entry.mode & 0o111) return { program, path: `${directory}:/usr/bin:/bin` };
  }
}

export function createGitEnvironment(git: GitInstallation): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => CONFIG_VARIABLE.test(name));
  return { ...Object.fromEntries(inherited), PATH: git.path, ...FIXED_ENVIRONMENT };
}

/** Creates a git runner that is bounded by the budget of `disk`. */
export function createGit(disk: Disk, { workspace, cwd }: Pick<Surroundings, "workspace" | "cwd">): GitRunner {
  // The root directory holds every program, so distrusting it would leave none.
  const untrusted = [workspace, cwd].filter((directory) => directory !== "/");
  let installation: Promise<GitInstallation | undefined> | undefined;
  const prepare: GitRunner["prepare"] = () => {
    installation ??= findGit(disk, untrusted);
    return installation;
  };
  const runGit = async (
    directory: string,
    gitArguments: readonly string[],
    input = "",
  ): Promise<string | undefined> => {
    const git = await prepare();
    if (!git || RELOCATING_VARIABLES.some((name) => process.env[name]) || !(await disk.resolvePath(directory)))
      return undefined;
    const { execFile } = await import("node:child_process");
    const env = createGitEnvironment(git);
    return disk.budget.runWithTimeout(
      () =>
        new Promise<string | undefined>((resolve) => {
          // `cwd` is `/` because spawn blocks until the child's chdir returns, which can hang on a remote mount.
          const execOptions = { cwd: "/", env, maxBuffer: MAX_OUTPUT_BYTES };
          const child = execFile(
            git.program,
            [...GLOBAL_OPTIONS, "-C", directory, ...gitArguments],
            execOptions,
            (error, output) => resolve(error ? undefined : output),
          );
          // If git exits without reading, its status reports that.
          child.stdin?.on("error", () => {}).end(input);
          void disk.budget.ended.then(() => child.kill("SIGKILL"));
        }),
    );
  };
  // The rating and counting phases run the same commands.
  const outputs = new Map<string, Promise<string | undefined>>();
  const runGitCached: typeof runGit = (directory, gitArguments, input) =>
    outputs.getOrInsertComputed([directory, input, ...gitArguments].join("\0"), () =>
      runGit(directory, gitArguments, input),
    );
  return Object.assign(runGitCached, { prepare });
}
