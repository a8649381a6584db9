import type { Value } from "../../../model/value.ts";
import { createWordSet } from "../../../paths/names.ts";
import { toAbsolutePath } from "../../../paths/resolve.ts";
import { getWorkingDirectories } from "../../../runtime/frame.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";

const COMMANDS_WITHOUT_REPOSITORY = createWordSet("init clone version");
/** These never compare or convert the content of files, so they run no filter or driver. */
const REF_ONLY_COMMANDS = createWordSet(
  "branch tag remote config rev-parse symbolic-ref show-ref for-each-ref merge-base name-rev",
);
const CONTENT_KEY = /^(?:filter|diff|merge)\./;
/** Writing a file of one of these names can make a git directory or a hook that the probes have not seen. */
const REPOSITORY_FILES = ["HEAD", "commondir", "post-index-change"];

function checkDirectory(invocation: ProgramInvocation, directory: Value, isGitDirectory: boolean): void {
  const { surroundings } = invocation.frame;
  // A repository root printed by `git rev-parse` was already checked in that step.
  if (directory.isPlainToken && directory.text === surroundings.workspace) return;
  const isNew =
    REPOSITORY_FILES.some((name) => invocation.changes.hasWrittenName(name)) ||
    invocation.changes.isTransferTarget(directory.text);
  if (!directory.known || isNew) {
    invocation.recordUnknown("git:unknown.repository", { path: directory.text });
    return;
  }
  const code = invocation.queryProbes("gitCode", {
    path: directory.text,
    isGlob: directory.glob === true,
    isGitDirectory,
  });
  const readsContent = !REF_ONLY_COMMANDS.has(invocation.parsed.subcommands[0] ?? "");
  const keys = code?.keys.filter((key) => readsContent || !CONTENT_KEY.test(key)) ?? [];
  if (code?.includes.some((path) => invocation.getWrittenContent(path))) keys.push("include.path");
  if (keys.length > 0) invocation.recordUnknown("git:unknown.setting", { key: [...new Set(keys)] });
  for (const path of code?.hooks ?? []) invocation.recordUnknown("git:unknown.hook", { path });
}

/** Git runs programs that the repository's own settings and hooks name, even for `git status`. */
export function checkRepositoryCode(invocation: ProgramInvocation): void {
  const [subcommand] = invocation.parsed.subcommands;
  if (!subcommand || COMMANDS_WITHOUT_REPOSITORY.has(subcommand) || invocation.frame.executionHost) return;
  const gitDirectory = invocation.getOptionValue("--git-dir");
  // `--work-tree` has the role `cwd`, which replaces the directory in which git searches for the repository.
  if (invocation.hasOption("--work-tree")) invocation.recordUnknown("git:unknown.setting", { key: "--work-tree" });
  else {
    for (const cwd of getWorkingDirectories(invocation.frame)) {
      checkDirectory(
        invocation,
        gitDirectory ? toAbsolutePath(invocation.frame, gitDirectory, cwd) : cwd,
        gitDirectory !== undefined,
      );
    }
  }
}
