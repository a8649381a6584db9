import { isWithin } from "../../../platform/path-containment.ts";
import { changesNoFile, inspects, processesText, withWording } from "../../model/effects.ts";
import { createUnknownValue, joinValues, type Value } from "../../model/value.ts";
import { toAbsolutePath, toCanonicalPath } from "../../paths/resolve.ts";
import { getHomeDirectory, getWorkingDirectories } from "../../runtime/frame.ts";
import { CWD, createScalarBinding, PENDING_CWD } from "../../runtime/scope.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { ProgramTable } from "../../spec/spec.ts";

/** Like a filter, it is described only if the command does nothing else. */
const changesDirectory = withWording(processesText, "changesDirectory");
const DIRECTORY_STACK = "+directories";
const MAX_PATH_LENGTH = 512;

function isExistingDirectory(invocation: ProgramInvocation, { text, known, isPlainToken }: Value): boolean {
  const { frame } = invocation;
  const existingDirectories = [
    getWorkingDirectories(frame).at(-1)?.text ?? "/",
    getHomeDirectory(frame),
    frame.surroundings.workspace,
    "/tmp",
  ];
  if (!known && !isPlainToken) return false;
  return (
    invocation.hasCreatedDirectory(text) ||
    existingDirectories.some((directory) => isWithin(toCanonicalPath(directory), text))
  );
}

function enterDirectory(invocation: ProgramInvocation, path: Value): void {
  const { scope } = invocation.frame;
  const previousDirectories = getWorkingDirectories(invocation.frame);
  const absolutePath = path.selection ? createUnknownValue(path.text) : toAbsolutePath(invocation.frame, path);
  const directory = absolutePath.text.length > MAX_PATH_LENGTH ? createUnknownValue("$PWD") : absolutePath;
  invocation.print("");
  scope.set("OLDPWD", createScalarBinding(previousDirectories[0] as Value));
  scope.set(PENDING_CWD, createScalarBinding(directory));
  scope.set(
    CWD,
    createScalarBinding(directory),
    ...(isExistingDirectory(invocation, directory)
      ? []
      : previousDirectories.map((previous) => createScalarBinding(previous))),
  );
  if (!directory.known && !directory.isPlainToken && !invocation.frame.executionHost) {
    invocation.report(changesDirectory);
    if (directory.text === "$DIRSTACK") invocation.recordUnknown("shell:unknown.names");
    else invocation.recordUnknown("shell:unknown.path", { path: directory.text });
  }
}

function analyseCd(invocation: ProgramInvocation): void {
  const [path = invocation.getVariable("HOME")] = invocation.operands;
  // zsh has `cd old new`, which edits the working directory's path, and `cd +1` for the directory stack.
  if (invocation.frame.dialect === "zsh" && (invocation.operands.length > 1 || /^\+\d+$/.test(path.text)))
    enterDirectory(invocation, createUnknownValue("$PWD"));
  else enterDirectory(invocation, path.text === "-" ? invocation.getVariable("OLDPWD") : path);
}

function forgetDirectoryStack(invocation: ProgramInvocation): void {
  invocation.frame.scope.set(DIRECTORY_STACK, { elements: [] });
  invocation.report(changesNoFile);
}

function analysePushd(invocation: ProgramInvocation): void {
  const { scope } = invocation.frame;
  const [path] = invocation.operands;
  invocation.consumeBudget("words", scope.get(DIRECTORY_STACK)[0]?.elements.length ?? 0);
  scope.set(DIRECTORY_STACK, {
    elements: [getWorkingDirectories(invocation.frame)[0] as Value, ...(scope.get(DIRECTORY_STACK)[0]?.elements ?? [])],
  });
  enterDirectory(invocation, path && !path.text.startsWith("+") ? path : createUnknownValue("$DIRSTACK"));
}

function analysePopd(invocation: ProgramInvocation): void {
  // `+1` removes an entry below the working directory, unless zsh's `pushd_minus` swaps the signs.
  if (invocation.frame.dialect !== "zsh" && /^\+[1-9]\d*$/.test(invocation.parsed.operands[0]?.text ?? "")) {
    invocation.operandsWereRead = true;
    forgetDirectoryStack(invocation);
    return;
  }
  const [top = createUnknownValue("$DIRSTACK"), ...rest] =
    invocation.frame.scope.get(DIRECTORY_STACK)[0]?.elements ?? [];
  invocation.frame.scope.set(DIRECTORY_STACK, { elements: rest });
  enterDirectory(invocation, top);
}

export const directoryBuiltins: ProgramTable = {
  "cd chdir": { options: "-[LPe@]", operandsAreData: true, effects: analyseCd },
  // With `-n`, only the stack changes.
  pushd: { options: "-n", operandsAreData: true, effects: analysePushd, when: { "-n": forgetDirectoryStack } },
  popd: { options: "-n", effects: analysePopd, when: { "-n": forgetDirectoryStack } },
  pwd: { options: "-[LP]", effects: [inspects, (invocation) => invocation.print(joinValues([invocation.cwd, "\n"]))] },
};
