import fs from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { openFile } from "./files.ts";
import type { StoredRepository } from "./manifest.ts";
import { getSection, type Repository, STASH_REF } from "./repository.ts";

type Stash = NonNullable<StoredRepository["stash"]>;

/** A pack's header and its checksum, which has at most 32 bytes, with no object. */
const MAX_EMPTY_PACK_BYTES = 44;

export interface RepositoryChanges {
  refs: StoredRepository["refs"];
  settings: StoredRepository["settings"];
  /** The whole stash as it should be, if it differs. */
  stash?: Stash;
  addedStashCommits: string[];
}

function getCommits(stash: Stash): string[] {
  return stash.map(({ commit }) => commit);
}

/** Entries that were stashed after the snapshot stay, on top. */
function mergeStash({ stash = [], addedStashCommits = [] }: StoredRepository, current: Stash): Stash {
  const entries = [...stash, ...current.filter(({ commit }) => !addedStashCommits.includes(commit))];
  return entries.filter(({ commit }, index) => getCommits(entries).indexOf(commit) === index);
}

export function listRepositoryChanges(repository: Repository, state: StoredRepository): RepositoryChanges {
  const currentKeys = new Set(repository.readBranchSettings().map(([key]) => key));
  const currentStash = state.stash ? repository.readStash() : [];
  const stash = mergeStash(state, currentStash);
  return {
    refs: state.refs.filter(({ name, value }) => repository.readRef(name) !== value),
    settings: state.settings.filter(([key]) => !currentKeys.has(key)),
    stash: isDeepStrictEqual(getCommits(stash), getCommits(currentStash)) ? undefined : stash,
    addedStashCommits: getCommits(stash).filter((commit) => !getCommits(currentStash).includes(commit)),
  };
}

/** Adds the objects that the repository lacks. */
export function restoreObjects(repository: Repository, packPath: string): void {
  if (fs.statSync(packPath).size <= MAX_EMPTY_PACK_BYTES) return;
  using pack = openFile(packPath, "r");
  repository.run(["unpack-objects", "-q"], { stdin: pack.descriptor });
}

/** Pushes the new entries before it drops the old ones, so that an interruption loses none. */
function restoreStash(repository: Repository, stash: Stash): void {
  for (const { commit, message } of stash)
    repository.run(["update-ref", "--create-reflog", "-m", message || "stash", STASH_REF, commit]);
  if (stash.length === 0) repository.run(["update-ref", "-d", STASH_REF]);
  for (let index = repository.readStash().length - 1; index >= stash.length; index--)
    repository.run(["reflog", "delete", "--rewrite", `${STASH_REF}@{${index}}`]);
}

export function applyRepositoryChanges(repository: Repository, { refs, settings, stash }: RepositoryChanges): void {
  for (const { name, value } of refs) {
    const section = name.replace("refs/heads/", "branch.");
    if (!value && repository.readBranchSettings().some(([key]) => getSection(key) === section))
      repository.run(["config", "--local", "--remove-section", section]);
    if (value?.startsWith("refs/")) repository.run(["symbolic-ref", "-m", "preflight undo", name, value]);
    else
      repository.run(["update-ref", "--no-deref", "-m", "preflight undo", ...(value ? [name, value] : ["-d", name])]);
  }
  for (const [key, value] of settings) repository.run(["config", "--local", "--add", "--", key, value]);
  if (stash) restoreStash(repository, stash);
}
