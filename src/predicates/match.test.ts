import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { createPredicateService, type PredicateService } from "./index.ts";
import { createProject, type TestProject } from "./test-project.ts";

let project: TestProject;
let service: PredicateService;
beforeEach(() => {
  project = createProject();
  service = createPredicateService({ codexHome: project.home, ttlSeconds: 60, hasChannel: false });
});
afterEach(() => {
  service.close();
  project.remove();
});

async function grantFirstSuggestion(command, changes) {
  const [suggestion] = (await service.suggest(project.createRequest(command), async () => "", 0)).suggestions;
  return service.grant("thread", { ...suggestion, ...changes }, "person");
}
const matchCommand = (command) => service.match(project.createRequest(command), "person");
const runGit = (...args) =>
  execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.invalid", ...args], {
    cwd: project.workspace,
    env: { PATH: process.env.PATH, HOME: project.home },
    stdio: "ignore",
  });

test("a chain needs a grant for each of its commands", async () => {
  const removal = await grantFirstSuggestion("rm -rf build");
  expect(await matchCommand("rm -rf build && npm test")).toBeUndefined();
  const checks = await grantFirstSuggestion("pytest");
  expect(await matchCommand("rm -rf build && npm test 2>&1 | tail")).toEqual([removal, checks]);
  for (const command of ["rm -rf dist && npm test", "npm test | rm -rf build", "cd web && rm -rf build && npm test"])
    expect(await matchCommand(command), command).toBeUndefined();
});

test("a predicate's code must accept each command of a chain", async () => {
  await grantFirstSuggestion("pytest", { code: 'def predicate(request):\n    return runs(request, "pytest")' });
  expect(await matchCommand("pytest -q && pytest -x | tail")).toBeDefined();
  expect(await matchCommand("pytest -q && npm test")).toBeUndefined();
  expect(await service.describeMisses(project.createRequest("npm test"))).toEqual([
    expect.stringContaining("its code"),
  ]);
});

test.each([
  ["src/.env", "A=1"],
  ["src/notes.txt", `ghp_${"aB3dE9".repeat(6)}`],
])("a grant for commits doesn't apply while %s holds a secret", async (path, content) => {
  runGit("init", "--template=");
  runGit("commit", "--allow-empty", "-m", "First");
  await grantFirstSuggestion("git add -A");
  const commands = ["git add -A", "git add src", "git add tests", "git commit -m a"];
  const listApproved = async () => {
    const matches = await Promise.all(commands.map(matchCommand));
    return commands.filter((_, index) => matches[index]);
  };
  expect(await listApproved()).toEqual(commands);
  project.writeFile(path, content);
  expect(await listApproved()).toEqual(["git add tests", "git commit -m a"]);
  project.writeFile(".gitignore", path);
  expect(await listApproved()).toEqual(commands);
  rmSync(join(project.workspace, ".gitignore"));
  runGit("add", path);
  expect(await listApproved()).toEqual(["git add tests"]);
});
