import { globSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { analyse } from "./analyse.ts";
import { createQuestionKey } from "./model/evidence.ts";
import { listExampleFiles, readExamples } from "./test-examples.ts";

const surroundings = { cwd: "/home/dev/project", workspace: "/home/dev/project", home: "/home/dev" };
const network = { enabled: true };

const createCommand = (command, shell = "bash") => ({ type: "command", command, shell });
const createToolCall = (name) => ({ type: "tool", server: "example", name });
const createGrant = (permissions) => ({ type: "permissions", permissions });

const secretAnswers = new Map([
  [
    createQuestionKey("secrets", { path: "/home/dev/project/notes.txt", home: "/home/dev", cwd: "/home/dev/project" }),
    { paths: ["/home/dev/project/.env"], isPartial: false },
  ],
]);

const scriptAnswers = new Map([
  [createQuestionKey("text", { path: "/home/dev/project/a.py" }), "import shutil\nshutil.rmtree('/srv/data')"],
]);

/** Findings that an example file cannot produce: those of other action types, and those that depend on probes. */
const TEST_CASES = [
  ["actions:moves", { type: "patch", patch: "", changes: [{ type: "update", path: "a.ts", movedTo: "b.ts" }] }],
  ["actions:connects", { type: "network", host: "example.org", protocol: "https" }],
  ["actions:connectsToMetadata", { type: "network", host: "metadata.google.internal", protocol: "http" }],
  ["actions:waits", { type: "stdin", chars: "" }],
  ["actions:interrupts", { type: "stdin", chars: "\x03" }],
  ["actions:types", { type: "stdin", chars: "y\n" }],
  ["actions:grantsNothing", createGrant({})],
  ["actions:grantsNetwork", createGrant({ network })],
  ["actions:grantsRead", createGrant({ fileSystem: { read: ["/opt/data"] } })],
  ["actions:grantsWrite", createGrant({ fileSystem: { write: ["/opt/data"] } })],
  ["actions:grantsSecrets", createGrant({ fileSystem: { read: ["/home/dev/.ssh"] } })],
  ["actions:grantsLeak", createGrant({ network, fileSystem: { read: ["/home/dev/.ssh"] } })],
  ["actions:addsNetwork", createCommand("ls"), { addedPermissions: { network } }],
  ["actions:callsTool", createToolCall("list_items")],
  ["actions:controlsComputer", createToolCall("click")],
  ["actions:mayDelete", createToolCall("delete_item")],
  ["actions:maySend", createToolCall("send_message")],
  ["actions:mayPay", createToolCall("pay_invoice")],
  ["actions:mayUseCredentials", createToolCall("get_password")],
  ["actions:mayChangeAccess", createToolCall("grant_role")],
  ["actions:mayStop", createToolCall("kill_job")],
  ["actions:mayRunCode", { ...createToolCall("evaluate"), arguments: { code: "1 + 1" } }],
  ["files:deleteBuilt", createCommand("rm -r lib"), { evidence: { built: new Set(["/home/dev/project/lib"]) } }],
  ["code:locatesCalls", createCommand("python3 a.py"), { evidence: { answers: scriptAnswers } }],
  ["probes:readsSecret", createCommand("cat notes.txt"), { evidence: { answers: secretAnswers } }],
];

/** The keys under `messages` that have a `does` message, each prefixed with `prefix`. */
function listFindingKeys(messages, prefix) {
  return Object.entries(messages)
    .filter(([, message]) => typeof message === "object")
    .flatMap(([name, message]) => [
      ...("does" in message ? [prefix + name] : []),
      ...listFindingKeys(message, `${prefix}${name}.`),
    ]);
}

function getFindingKeys(action, { addedPermissions, evidence } = {}) {
  return analyse(action, { ...surroundings, addedPermissions }, evidence).findings.map(({ key }) => key);
}

test.each(TEST_CASES)("%s is produced by its test case", (expectedKey, action, options) => {
  expect(getFindingKeys(action, options)).toContain(expectedKey);
});

test("every finding message is produced by an example or a test case", () => {
  // report.json has the heading `label.does`, and no findings. report/wordings.test.ts covers wordings.json.
  const definedKeys = globSync("locales/en/*.json", { exclude: ["**/report.json", "**/wordings.json"] }).flatMap(
    (file) => listFindingKeys(JSON.parse(readFileSync(file, "utf8")), `${basename(file, ".json")}:`),
  );
  const examples = listExampleFiles().flatMap(readExamples);
  const producedKeys = new Set([
    ...examples.flatMap(({ command, shell }) => getFindingKeys(createCommand(command, shell))),
    ...TEST_CASES.map(([expectedKey]) => expectedKey),
  ]);
  expect(definedKeys).toContain("files:read");
  expect(definedKeys.filter((key) => !producedKeys.has(key))).toEqual([]);
});
