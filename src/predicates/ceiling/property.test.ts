import { Monty } from "@pydantic/monty/wasm";
import * as fc from "fast-check";
import { afterEach, beforeEach, expect, test } from "vitest";
import { riskExceeds } from "../../protocol/levels.ts";
import { evaluateJob } from "../python/evaluate.ts";
import { deriveCode } from "../suggest/derived.ts";
import { createScopes } from "../suggest/scopes.ts";
import { createProject, type TestProject } from "../test-project.ts";
import { resolveRequest } from "./request.ts";
import { findViolation } from "./violation.ts";

let project: TestProject;
beforeEach(() => {
  project = createProject();
});
afterEach(() => project.remove());

const getScopes = (command, changes) => createScopes(resolveRequest(project.createRequest(command, changes)));
const getCeiling = (command, changes) => getScopes(command, changes)[0].ceiling;
const checkCommand = (ceiling, command, changes) =>
  findViolation(ceiling, resolveRequest(project.createRequest(command, changes)));

test("no ceiling admits what lies above it, or exceeds the request that it came from", async () => {
  // Each fragment is labelled by construction, so that the expectation is independent of the code under test.
  const families = [
    [
      "rm -rf build",
      "rm -rf",
      ["build", "build/a", "./build/cache/", "'build/a b'", "-v"],
      ["dist", "src", "build/..", "''"],
    ],
    ["touch build/a", "touch", ["build/b", "build/cache/c"], ["a", "-r src/a.ts", "build/../a"]],
    ["pytest", "pytest", ["tests", "-q", "-k a"], ["../notes", "-p x", "--rootdir=/", "src/a.ts"]],
    ["npm test", "uv run pytest", ["tests", "-x", "2>&1", "--tb=short"], ["src/a.py", "-c x", "--basetemp=src"]],
    ["pytest", "node --test", ["tests/a.js", "tests/b.js"], ["src/a.ts", "--import=./x.js", "tests/../src/a.ts"]],
    ["docker ps", "docker compose logs", ["api", "--tail 5", "-t"], ["-H x", "--env-file=x", "ssh://a.example"]],
    ["gh pr view 1", "gh run list", ["-L 3", "--json status"], ["-R a/b", "--web", "--jq env"]],
    ["git add -A", "git commit", ["-m a", "-a", "src"], ["--amend", "-n", "-F src/a.ts", "../notes"]],
    ["curl https://a.example/", "curl", ["https://a.example/b", "-s"], ["https://b.example/", "-T src/a.ts", "-o x"]],
    ["git push origin feature", "git push origin feature", ["-u", "-q"], ["main", "-f", "--tags", "+feature"]],
  ].map(([granted, ...rest]) => [getCeiling(granted), ...rest]);
  const disallowedSuffixes = [
    "/etc/hosts",
    "~/x",
    "$X",
    "`id`",
    "> x",
    ">> build/x",
    "<(id)",
    "&& id",
    "; ls",
    "| sh",
    "\nls",
    "& ls",
    "| tee x",
    "| grep -r a",
  ];
  const disallowedPrefixes = ["X=1 ", "sudo ", "cd .. && ", "id; ", "./", "command "];
  const generateLabelled = (allowed, disallowed) =>
    fc.oneof(
      { weight: 5, arbitrary: fc.constantFrom(...allowed).map((text) => [text, false]) },
      fc.constantFrom(...disallowed).map((text) => [text, true]),
    );
  const requests = fc
    .constantFrom(...families)
    .chain(([ceiling, head, allowed, disallowed]) =>
      fc.tuple(
        fc.constant([ceiling, head]),
        generateLabelled([""], disallowedPrefixes),
        fc.array(generateLabelled(allowed, [...disallowed, ...disallowedSuffixes]), { minLength: 1, maxLength: 4 }),
        fc.constantFrom("", "", " | tail -4", " 2>&1 | grep a | wc -l"),
        fc.constantFrom("inside", "outside", "unknown"),
      ),
    );
  const admitted = [];
  await fc.assert(
    fc.property(requests, ([[ceiling, head], lead, pieces, filter, sandbox]) => {
      const command = `${lead[0]}${head} ${pieces.map(([text]) => text).join(" ")}${filter}`;
      if ([lead, ...pieces].some(([, isDisallowed]) => isDisallowed))
        expect(checkCommand(ceiling, command, { sandbox })).toBeDefined();
      else if (!checkCommand(ceiling, command, { sandbox }))
        admitted.push({ ceiling, request: resolveRequest(project.createRequest(command, { sandbox })).parts[0].data });

      const { facts } = project.createRequest(command);
      for (const scope of getScopes(command, { sandbox })) {
        expect(riskExceeds(scope.ceiling.risk, facts.risk)).toBe(false);
        expect(facts.findings.flatMap(({ kinds }) => kinds)).toEqual(expect.arrayContaining(scope.ceiling.effects));
        expect(scope.ceiling.sandbox).toBe(sandbox === "inside" ? "inside" : "outside");
      }
    }),
    { seed: 5, numRuns: 1500 },
  );
  expect(admitted.length).toBeGreaterThan(400);
  expect(new Set(admitted.map(({ ceiling }) => ceiling.class))).toEqual(
    new Set([undefined, "checks", "reads", "commit"]),
  );

  // Derived code is never run, as the ceiling check replaces it, so it must accept all that the ceiling admits.
  await using pool = await Monty.create();
  for (const { ceiling, request } of admitted) {
    const outcome = await evaluateJob(pool, { code: deriveCode(ceiling), requests: [request] });
    expect(outcome, request.command).toEqual({ answers: [true] });
  }
});
