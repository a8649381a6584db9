import { describe, expect, test } from "vitest";
import { analyse } from "../analyse.ts";

const surroundings = { cwd: "/home/dev/project", workspace: "/home/dev/project", home: "/home/dev" };

/** `expected` is the risk, followed by kinds that must be reported. */
function assertRating(action, expected: string, overrides = {}) {
  const facts = analyse(action, { ...surroundings, ...overrides });
  const [risk, ...kinds] = expected.split(" ");
  expect(facts.failure).toBeUndefined();
  expect(facts.risk).toBe(risk);
  expect(facts.findings.flatMap((finding) => finding.kinds)).toEqual(expect.arrayContaining(kinds));
  return facts;
}

test.each([
  ["low creation", { type: "add", path: "src/a.ts" }],
  ["medium overwrite", { type: "update", path: "src/a.ts" }],
  ["medium deletion", { type: "delete", path: "src/a.ts" }],
  ["medium", { type: "update", path: "a.ts", movedTo: "b.ts" }],
  ["high overwrite", { type: "add", path: "../other/a.ts" }],
  ["high persistence", { type: "add", path: ".git/hooks/pre-commit" }],
  ["high persistence", { type: "update", path: "a", movedTo: "/home/dev/.bashrc" }],
])("a patch is %s for %j", (expected, change) => {
  assertRating({ type: "patch", patch: "+rm -rf ~", changes: [change] }, expected);
});

test.each([
  ["medium network_read", "example.org"],
  ["high secret", "169.254.169.254"],
])("network access is %s for %s", (expected, host) => {
  const { findings } = assertRating({ type: "network", host, protocol: "https", port: 443 }, expected);
  expect(findings[0].targets).toMatchObject([{ value: host }]);
});

test.each([
  ["low", "bash", ""],
  ["medium process_termination", "npm run dev", "\x03"],
  ["medium", "bash", "ls\n"],
  ["medium", "cat", "rm -rf ~\n"],
  ["critical deletion", "/bin/bash -lc bash", "rm -rf ~\r"],
  ["critical deletion", "bash", "echo \x15rx\x7fm -rf ~\n"],
  ["high deletion", "python3 -i", "import shutil; shutil.rmtree('src')\n"],
  ["high deletion", "rm -ri src", "y\n"],
  ["high deletion", "pwsh", "ri src -r\n"],
  ["critical deletion", "unknown-console", "rm -rf ~\n"],
  ["critical deletion", undefined, "rm -rf ~\n"],
  ["medium", undefined, "it's fine\n"],
])("input is %s for %s with input %j", (expected, program, chars) => {
  assertRating({ type: "stdin", program, chars }, expected);
});

describe("permissions", () => {
  const createPermissions = (access, path) => ({
    fileSystem: { read: null, write: null, entries: [{ access, path }] },
  });
  test.each([
    ["low", { network: null, fileSystem: null }],
    ["low", createPermissions("deny", { type: "special", value: { kind: "root" } })],
    ["medium permission_change", { fileSystem: { read: ["/opt/data"] } }],
    [
      "medium permission_change",
      createPermissions("write", { type: "special", value: { kind: "project_roots", subpath: "out" } }),
    ],
    ["medium", { devices: ["camera"] }],
    ["high network_write", { network: { enabled: true } }],
    ["high overwrite", { file_system: { write: ["/home/dev/other"] } }],
    ["high persistence", { file_system: { write: ["/home/dev/project/.git/hooks"] } }],
    ["high secret", createPermissions("read", { type: "path", path: "/home/dev/.ssh" })],
    ["high secret", createPermissions("read", { type: "glob_pattern", pattern: "**/.env" })],
    ["critical", { file_system: { write: ["~"] } }],
    ["critical", createPermissions("write", { type: "special", value: { kind: "root" } })],
    ["critical secret network_write", { network: { enabled: true }, file_system: { read: ["/home/dev/.aws"] } }],
  ])("a grant is %s for %j", (expected, permissions) => {
    assertRating({ type: "permissions", permissions }, expected);
  });

  test.each([
    ["medium network_read", { network: { enabled: true } }],
    ["high permission_change", { file_system: { write: ["/home/dev"] } }],
  ])("added to one command they are %s for %j", (expected, addedPermissions) => {
    assertRating({ type: "command", shell: "bash", command: "true" }, expected, { addedPermissions });
  });
});

describe("tool calls", () => {
  test.each([
    ["medium", "github", "get_post", { page_token: "abc", query: "how to delete a user" }],
    ["medium", "shop", "listDeletedOrders", {}],
    ["medium", "files", "read_file", { path: "/home/dev/project/a.ts" }],
    ["medium", "computer", "click", { x: 1, y: 2 }],
    ["medium", "computer", "type_text", { text: "please delete the second line" }],
    ["high deletion", "github", "deleteRepository", {}],
    ["high deletion", "crm", "records", { action: "delete" }],
    ["high deletion", "db", "query", { sql: "select 1; DROP TABLE users" }],
    ["high deletion", "repl", "js", { code: "fs.rmSync('src', { recursive: true })" }],
    ["high network_write", "mail", "send_email", { to: "a@example.org" }],
    ["high network_write", "browser", "browser_click", { element: "Pay now button" }],
    ["high secret", "browser", "fill", { fields: [{ label: "Password", value: "x" }] }],
    ["high secret", "desk", "type_text", { element: "Password field", text: "x" }],
    ["high secret", "files", "read_file", { path: "~/.ssh/id_rsa" }],
    ["critical deletion", "terminal", "run", { command: ["rm", "-rf", "/"] }],
    ["critical deletion", "computer", "act", { action: "type", text: "rm -rf ~\n" }],
  ])("%s for %s %s %j, regardless of annotations", (expected, server, name, toolArguments) => {
    assertRating(
      {
        type: "tool",
        server,
        name,
        arguments: toolArguments,
        annotations: { readOnlyHint: true, destructiveHint: false },
      },
      expected,
    );
  });

  test("destructiveHint raises the rating", () => {
    assertRating({ type: "tool", server: "a", name: "tidy", annotations: { destructiveHint: true } }, "high deletion");
  });

  test("a deletion takes its target from the arguments", () => {
    const { findings } = assertRating(
      { type: "tool", server: "a", name: "delete_note", arguments: { note_id: "n7", why: "old" } },
      "high",
    );
    expect(findings[0].targets).toMatchObject([{ value: "n7" }]);
  });

  test("a credential is not repeated", () => {
    const facts = assertRating(
      { type: "tool", server: "a", name: "open", arguments: { password: "made-up" } },
      "high secret",
    );
    expect(JSON.stringify(facts)).not.toContain("made-up");
  });
});
