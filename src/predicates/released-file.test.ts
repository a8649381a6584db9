import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { createPredicateService, loadPredicateFile } from "./index.ts";
import { createProject } from "./test-project.ts";

/** The home directory of the project for which the released version suggested these predicates. */
const FIXTURE_HOME = "/tmp/example";

const project = createProject();
const service = createPredicateService({ codexHome: project.home, ttlSeconds: 900 });
afterAll(() => {
  service.close();
  project.remove();
});

const text = readFileSync("fixtures/released/predicates.jsonl", "utf8").replaceAll(FIXTURE_HOME, project.home);
project.writeFile("predicates.jsonl", text);
const loadPredicates = () => loadPredicateFile(join(project.workspace, "predicates.jsonl"));

test("a predicate file of the released version loads without losing a field", () => {
  const suggestions = text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(suggestions).toHaveLength(6);
  expect(loadPredicates()).toEqual(
    suggestions.map(({ code, ceiling, ttl_seconds }) => ({ code, ceiling, ttl_seconds })),
  );
});

test.each([
  [0, "rm -rf build/cache", "rm -rf dist"],
  [1, "cd web && CI=1 npm test -- a.test.ts 2>&1 | tail -20", "cd web && npm test"],
  [2, "curl -sL https://api.example.com/v2", "curl -sL https://other.example.com/v1"],
  [3, "git push -u origin feature", "git push --force origin feature"],
  [4, "mv src/a.ts src/b.ts", "mv src/a.ts src/c.ts"],
  // The ceiling admits both, so the model-written code decides.
  [5, "touch dist/b.txt", "touch dist/b.js"],
])("released predicate %i matches `%s` and not `%s`", async (index, admittedCommand, refusedCommand) => {
  const threadId = `thread-${index}`;
  const grant = service.grant(threadId, loadPredicates()[index], "person");
  const findGrant = (command) => service.match(project.createRequest(command, { threadId }), "person");
  expect(await findGrant(admittedCommand)).toEqual([grant]);
  expect(await findGrant(refusedCommand)).toBeUndefined();
});
