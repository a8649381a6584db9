import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { basename, join, relative } from "node:path";
import type { ConfigLayers } from "../../../codex/config/layers.ts";
import { getValueAt } from "../../../codex/config/tables.ts";
import { findGitRoot } from "../../../platform/project-root.ts";
import type { Relay } from "../../relay/relay.ts";
import { THREAD_OPEN_METHODS } from "../../session/threads.ts";
import { getTrustLevel } from "../trust.ts";

interface Worktree {
  cwd: string;
  /** Records the thread as the worktree's owner, which is how Codex recognises a managed worktree. */
  bindToThread(relay: Relay): void;
}

function runGit(cwd: string, ...args: string[]): string {
  const safetyOptions = ["-c", `core.hooksPath=${devNull}`, "-c", "core.fsmonitor=false"];
  return execFileSync("git", [...safetyOptions, ...args], { cwd, encoding: "utf8", stdio: "pipe" }).trim();
}

/** A managed worktree, laid out as a local `exec --worktree` makes it. */
export function createWorktree(layers: ConfigLayers, cwd: string): Worktree {
  const source = findGitRoot(cwd);
  if (!source) throw new Error("--worktree needs a Git repository");
  if (getTrustLevel(layers.effective, cwd) === "untrusted") {
    throw new Error("--worktree cannot create a worktree from an explicitly untrusted source");
  }
  const root = String(getValueAt(layers.effective, ["desktop", "git-worktree-root"]) ?? join(layers.home, "worktrees"));
  let parentDirectory: string;
  do parentDirectory = join(root, randomBytes(2).toString("hex"));
  while (existsSync(parentDirectory));
  mkdirSync(parentDirectory, { recursive: true });
  const checkout = join(parentDirectory, basename(source));
  runGit(source, "worktree", "add", "--detach", checkout, "HEAD");
  const ownerFile = join(runGit(checkout, "rev-parse", "--absolute-git-dir"), "codex-thread.json");
  return {
    cwd: join(checkout, relative(source, cwd)),
    bindToThread: (relay) =>
      relay.onRequest(THREAD_OPEN_METHODS, (request) =>
        request.onResult(({ thread }) =>
          writeFileSync(ownerFile, JSON.stringify({ version: 1, ownerThreadId: thread.id })),
        ),
      ),
  };
}
