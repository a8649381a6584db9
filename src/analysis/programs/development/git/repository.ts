import type { Effect } from "../../../model/effects.ts";
import type { Target } from "../../../model/facts.ts";
import {
  createLiteral,
  createUnknownValue,
  mergeTaint,
  sliceValue,
  type Taint,
  type Value,
} from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { RuleHandler } from "../../../spec/spec.ts";

// State shared between git commands is stored as the simulated content of files in `.git`.
const HEAD = ".git/HEAD";
const INDEX = ".git/index";
const BRANCH_PREFIX = "ref: refs/heads/";

/** Known when an earlier command switched to it, or when a probe read it. */
export function getCurrentBranch(invocation: ProgramInvocation): string | undefined {
  const head = invocation.getFileText(HEAD)?.trim();
  return head?.startsWith(BRANCH_PREFIX) ? head.slice(BRANCH_PREFIX.length) : undefined;
}

/** Set only if an earlier step changed branch; not `known` if that branch is not. */
export function getSwitchedBranch(invocation: ProgramInvocation): Value | undefined {
  const head = invocation.getWrittenContent(HEAD);
  return head?.known ? sliceValue(head, BRANCH_PREFIX.length) : head;
}

export function recordBranch(invocation: ProgramInvocation, branch: Value | undefined): void {
  invocation.recordContent(
    HEAD,
    branch?.known && branch.text !== "-" ? createLiteral(BRANCH_PREFIX + branch.text) : createUnknownValue(HEAD),
  );
}

export function getStagedSecrets(invocation: ProgramInvocation): Taint | undefined {
  return invocation.getWrittenContent(INDEX)?.taint;
}

export function recordStagedSecrets(invocation: ProgramInvocation, paths: readonly Value[]): void {
  const secrets = paths.map((path) => invocation.resolve(path).text);
  invocation.recordContent(INDEX, createUnknownValue(INDEX, mergeTaint(getStagedSecrets(invocation), { secrets })));
}

export function isMainBranch(name: string): boolean {
  return /^(?:main|master|trunk)$/.test(name);
}

export function isAddress({ text }: Value): boolean {
  return /^(?!file:)[a-z][a-z+]*:\/\/|^(?:[\w.-]+@[\w.-]+|[\w-]+\.[\w.-]+):/.test(text);
}

/** `remote` is a remote name or a URL. */
export function createRemoteTarget(invocation: ProgramInvocation, remote: Value): Target {
  if (remote.text.startsWith("ext::"))
    invocation.runShell({ ...remote, text: remote.text.slice(5).replaceAll("% ", " ") });
  return invocation.toTarget(remote, isAddress(remote) ? "host" : "remote");
}

/** The operands after `--`. */
export function getPathsAfterSeparator({ operands, parsed }: ProgramInvocation): readonly Value[] {
  return parsed.separator === undefined ? [] : operands.slice(parsed.separator);
}

/** Records the URL of a remote that this command configures. */
export function recordRemote(invocation: ProgramInvocation, name: Value, address: Value): void {
  invocation.recordContent(`.git/remotes/${name.text}`, address);
}

/** The address of a remote that the repository did not have before this command. */
export function getNewRemoteAddress(invocation: ProgramInvocation, remote: Value): Value | undefined {
  const address = invocation.getWrittenContent(`.git/remotes/${remote.text}`) ?? remote;
  return isAddress(address) ? address : undefined;
}

/** For an effect that names no file: its scope is the repository. */
export function createRepositoryHandler(effect: Effect): RuleHandler {
  return (invocation) => invocation.report(effect, [invocation.toTarget(invocation.cwd, "path")]);
}
