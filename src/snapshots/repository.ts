import { execFileSync } from "node:child_process";
import { createGitEnvironment, type GitInstallation, GLOBAL_OPTIONS } from "../analysis/probes/git.ts";
import type { StoredRepository } from "./manifest.ts";

export const STASH_REF = "refs/stash";
/** A reflog entry needs an identity, and the user may have configured none. */
const REFLOG_IDENTITY = { GIT_COMMITTER_NAME: "preflight undo", GIT_COMMITTER_EMAIL: "preflight@localhost" };

interface GitStreams {
  input?: string;
  stdin?: number;
  stdout?: number;
}

/** `branch.main` for the config key `branch.main.remote`. */
export function getSection(key: string): string {
  return key.slice(0, key.lastIndexOf("."));
}

export function splitLines(text: string): string[] {
  return text.split("\n").filter(Boolean);
}

/** Runs git plumbing on one git directory, with hooks, the file monitor and network access disabled. */
export class Repository {
  private readonly git: GitInstallation;
  readonly gitDirectory: string;

  constructor(git: GitInstallation | undefined, gitDirectory: string) {
    if (!git) throw new Error(`git is not on PATH, and ${gitDirectory} requires it`);
    this.git = git;
    this.gitDirectory = gitDirectory;
  }

  run(args: readonly string[], { input, stdin, stdout }: GitStreams = {}): string {
    return execFileSync(this.git.program, [...GLOBAL_OPTIONS, `--git-dir=${this.gitDirectory}`, ...args], {
      cwd: "/",
      env: { ...createGitEnvironment(this.git), ...REFLOG_IDENTITY },
      encoding: "utf8",
      maxBuffer: 2 ** 28,
      stdio: [stdin ?? "pipe", stdout ?? "pipe", "pipe"],
      input,
    });
  }

  /** For a command whose exit code 1 means that there is no result. */
  query(args: readonly string[]): string | undefined {
    try {
      return this.run(args);
    } catch (error) {
      if ((error as { status?: number }).status === 1) return undefined;
      throw error;
    }
  }

  /** The ref that a symbolic ref names, else the object id, else null. */
  readRef(name: string): string | null {
    const value = this.query(["symbolic-ref", "-q", name]) ?? this.query(["rev-parse", "-q", "--verify", name]);
    return value?.trim() ?? null;
  }

  /** Oldest first. */
  readStash(): NonNullable<StoredRepository["stash"]> {
    if (!this.readRef(STASH_REF)) return [];
    const output = this.run(["log", "-g", "--no-show-signature", "--format=%H %gs", STASH_REF, "--"]);
    return splitLines(output)
      .map((line) => ({ commit: line.slice(0, line.indexOf(" ")), message: line.slice(line.indexOf(" ") + 1) }))
      .reverse();
  }

  readBranchSettings(): StoredRepository["settings"] {
    const output = this.query(["config", "--local", "-z", "--get-regexp", "^branch\\."]) ?? "";
    return Array.from(output.matchAll(/([^\n\0]+)\n([^\0]*)\0/g), ([, key = "", value = ""]) => [key, value]);
  }

  /** The object ids of those `revisions` that exist. */
  resolveObjects(revisions: readonly string[]): string[] {
    const input = revisions.map((revision) => `${revision}\n`).join("");
    return splitLines(this.run(["cat-file", "--batch-check=%(objectname)"], { input })).filter((line) =>
      /^[\da-f]+$/.test(line),
    );
  }
}
