import fs from "node:fs";
import { join } from "node:path";
import type { RepositorySelection } from "../analysis/model/recovery.ts";
import { openFile } from "./files.ts";
import type { StoredRepository } from "./manifest.ts";
import { getSection, type Repository, STASH_REF, splitLines } from "./repository.ts";

export function getPackPath(directory: string, repositoryIndex: number): string {
  return join(directory, `${repositoryIndex}.pack`);
}

/** The blobs that only the index refers to. */
function listStagedBlobs(repository: Repository): string[] {
  const listIds = (output: string): Set<string> => new Set(output.match(/(?<= )[\da-f]{40,64}(?=[ \t])/g));
  const committed = repository.resolveObjects(["HEAD"]).map((commit) => repository.run(["ls-tree", "-r", commit]));
  return [...listIds(repository.run(["ls-files", "--stage"])).difference(listIds(committed.join()))];
}

/** Writes the objects that `git gc` could prune after the action: those that no ref outside `selection` reaches. */
function writePack(repository: Repository, selection: RepositorySelection, tips: string[], packPath: string): void {
  const changedRefs = new Set([...selection.refs, STASH_REF]);
  const otherTips = splitLines(repository.run(["for-each-ref", "--format=%(objectname) %(refname) %(symref)"]))
    .map((line) => line.split(" "))
    .flatMap(([commit = "", name = "", symbolicTarget]) => (changedRefs.has(name) || symbolicTarget ? [] : [commit]));
  const boundaries = repository.resolveObjects([...otherTips, ...selection.boundaries]);
  const revisions = [...repository.resolveObjects(tips), ...boundaries.map((id) => `^${id}`)];
  using pack = openFile(packPath, "wx");
  repository.run(["pack-objects", "--revs", "--stdout", "--quiet", "--window=0", "--missing=allow-promisor"], {
    input: revisions.map((revision) => `${revision}\n`).join(""),
    stdout: pack.descriptor,
  });
  fs.fsyncSync(pack.descriptor);
}

/** Reads the selected refs and writes their objects to `packPath`. The repository is only read. */
export function captureRepository(
  repository: Repository,
  selection: RepositorySelection,
  packPath: string,
): StoredRepository {
  const { gitDirectory, push } = selection;
  const refs = selection.refs.map((name) => ({ name, value: repository.readRef(name) }));
  const stash = selection.includesStash ? repository.readStash() : undefined;
  const tips = [
    ...refs.flatMap(({ value }) => (value && !value.startsWith("refs/") ? [value] : [])),
    ...(stash ?? []).map(({ commit }) => commit),
    ...(selection.includesIndex ? listStagedBlobs(repository) : []),
  ];
  writePack(repository, selection, tips, packPath);
  // A remote-tracking ref describes the remote, which an undo does not change.
  if (push) return { gitDirectory, refs: [], settings: [], push: { ...push, commit: tips[0] as string } };
  const settings = repository
    .readBranchSettings()
    .filter(([key]) => selection.refs.includes(getSection(key).replace("branch.", "refs/heads/")));
  return { gitDirectory, refs, settings, stash };
}
