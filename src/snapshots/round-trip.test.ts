import * as fc from "fast-check";
import { quote } from "shlex";
import { expect, test } from "vitest";
import { TestWorkspace } from "./test-workspace.ts";

const NAMES = ["a.txt", "b c", "-rf", "new\nline", "ü日本", "it's", "$(x)", ".hidden", 'q"'];
const nameArbitrary = fc.constantFrom(...NAMES);
const pathArbitrary = fc
  .tuple(fc.constantFrom("", "d/", "d/e f/"), nameArbitrary)
  .map((parts) => `./${parts.join("")}`);
const entryArbitrary = fc.record({
  path: pathArbitrary,
  content: fc.string(),
  kind: fc.constantFrom("600", "644", "755", "444", "link", "large"),
});
const COMMANDS = [
  (path) => `rm -f ${path}`,
  () => "rm -rf d",
  () => "rm -rf ./*",
  () => "find . -name '*.txt' -delete",
  () => "find d -type f -exec rm {} +",
  (path) => `echo new > ${path}`,
  (path) => `sed -i s/^/x/ ${path}`,
  (path, other) => `cp ${other} ${path}`,
  (path, other) => `mv ${other} ${path}`,
  (path) => `rm -f ${path}; mv d renamed`,
  (path) => `rm -f ${path}; mkdir ${path}`,
];

test("an undo restores a random tree, and a second undo reverses it", async () => {
  let snapshotCount = 0;
  const entriesArbitrary = fc.uniqueArray(entryArbitrary, { minLength: 2, selector: ({ path }) => path });
  const property = fc.asyncProperty(entriesArbitrary, fc.constantFrom(...COMMANDS), async (entries, createCommand) => {
    const getContent = ({ content, kind }) => (kind === "large" ? content.padEnd(300_000) : content);
    using workspace = new TestWorkspace(Object.fromEntries(entries.map((entry) => [entry.path, getContent(entry)])));
    const setUp = entries.map(({ path, kind }) =>
      kind === "link" ? `ln -sf target ${quote(path)}` : `chmod ${kind === "large" ? 640 : kind} ${quote(path)}`,
    );
    workspace.runShell(`${setUp.join("; ")}; mkdir -p d/empty; chmod 750 d`);
    const before = workspace.readTree();
    const command = createCommand(quote(entries[0].path), quote(entries[1].path));
    const hasSnapshot = await workspace.snapshotCommand(command);
    workspace.runShell(`${command}; true`);
    const after = workspace.readTree();
    if (!hasSnapshot) {
      expect(after).toEqual(before);
      return;
    }
    snapshotCount++;
    await workspace.undoNewest();
    expect(workspace.readTree()).toEqual(before);
    await workspace.undoNewest();
    expect(workspace.readTree()).toEqual(after);
  });
  await fc.assert(property, { seed: 15, numRuns: 40, endOnFailure: true });
  expect(snapshotCount).toBeGreaterThan(30);
}, 60_000);

const CREATE_REPOSITORY = `set -e; git init -q; echo ignored > .gitignore; mkdir d; echo 1 > a.txt; echo 1 > d/b.txt
  git add .; git commit -qm one; git checkout -qb topic; echo t > topic.txt; git add .; git commit -qm topic
  git config branch.topic.remote origin; git checkout -q main; echo 2 > a.txt; echo 2 > c.txt; git add .; git commit -qm two
  for n in 1 2; do echo stash$n > a.txt; git stash -q; done; git worktree add -q --detach linked; echo w > linked/w.txt
  echo staged > d/b.txt; echo new > new.txt; git add d new.txt; echo unstaged > d/b.txt; echo 3 > a.txt
  mkdir -p u/empty; echo u > u/u.txt; echo i > ignored`;
const READ_REPOSITORY = `git ls-files -s; git for-each-ref; git symbolic-ref HEAD; git stash list --format='%H %gs'
  git config --local -l | sort; git worktree list; git diff --cached; git fsck --no-dangling`;
const PRUNE_OBJECTS = "git reflog expire --expire=now HEAD main; git gc -q --prune=now";

test.each([
  "git reset --hard HEAD~1 && git clean -fdx",
  "git checkout -f topic",
  "git checkout topic -- . && git restore d",
  "git add u && git reset --hard",
  "git branch -D topic; git stash drop 'stash@{1}'",
  "git stash clear; git worktree remove --force linked",
])(
  "%s is undone after git has pruned its objects",
  async (command) => {
    using workspace = new TestWorkspace();
    workspace.runShell(CREATE_REPOSITORY);
    const readState = () => [workspace.readTree(), workspace.runShell(READ_REPOSITORY)];
    const before = readState();
    const readGitFiles = () => workspace.runShell("find .git -printf '%p %s %T@\\n'");
    const gitFiles = readGitFiles();
    expect(await workspace.snapshotCommand(command)).toBe(true);
    expect(readGitFiles()).toBe(gitFiles);
    workspace.runShell(`${command}; ${PRUNE_OBJECTS}`);
    const after = readState();
    expect(after).not.toEqual(before);
    await workspace.undoNewest();
    expect(readState()).toEqual(before);
    await workspace.undoNewest();
    expect(readState()).toEqual(after);
  },
  60_000,
);
