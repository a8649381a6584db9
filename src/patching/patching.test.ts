import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { expect, onTestFinished, test } from "vitest";
import { compareProtocols, getUsedParts, listRequiredParts } from "./compare-protocol.ts";
import { Release } from "./release.ts";
import { applySeries } from "./series.ts";
import { USED_FIELDS } from "./used-fields.ts";

const pinned = Release.getPinned();
const protocol = pinned.generateProtocolSchema();
const PATCH = "0001-start-the-gate.patch";

function createModifiedRelease(transformLauncher) {
  const directory = mkdtempSync(`${tmpdir()}/release-`);
  onTestFinished(() => rmSync(directory, { recursive: true }));
  cpSync(pinned.directory, directory, { recursive: true });
  writeFileSync(`${directory}/bin/codex.js`, transformLauncher(readFileSync(`${directory}/bin/codex.js`, "utf8")));
  return directory;
}

test("the series is up to date, and changes only a copy", () => {
  const directory = createModifiedRelease((text) => text);
  expect(applySeries("patches", directory, `${directory}/out`).get(PATCH)).toBe(
    readFileSync(`patches/${PATCH}`, "utf8"),
  );
  expect(readFileSync(`${directory}/out/bin/codex.js`, "utf8")).toContain("takeOver");
  expect(readFileSync(`${directory}/bin/codex.js`, "utf8")).not.toContain("takeOver");
});

test("a refresh follows moved lines and keeps the header", () => {
  const directory = createModifiedRelease((text) => text.replace("\n", "\n// one\n// two\n"));
  const moved = readFileSync(`patches/${PATCH}`, "utf8").replace(
    /-(\d+),2 \+\d+/,
    (_, line) => `-${+line + 2},2 +${+line + 2}`,
  );
  expect(applySeries("patches", directory, `${directory}/out`).get(PATCH)).toBe(moved);
});

test("a hunk that does not apply is named", () => {
  const directory = createModifiedRelease((text) => text.replace("const binaryPath =", "const executable ="));
  expect(() => applySeries("patches", directory, `${directory}/out`)).toThrow(
    /0001-start-the-gate.patch: hunk 1 .*bin\/codex.js/,
  );
});

test("the pinned release has every part that is listed as used", () => {
  const parts = [...getUsedParts(protocol).keys()];
  expect(listRequiredParts().filter((part) => !parts.includes(part))).toEqual([]);
  expect(Object.keys(USED_FIELDS).filter((type) => !parts.some((part) => part.split(".")[0] === type))).toEqual([]);
});

test("changed parts are reported, and descriptions and unused parts are not", () => {
  const other = structuredClone(protocol);
  const { definitions } = other;
  delete definitions.v2.ThreadSampleParams.properties.prompt;
  delete definitions.v2.ThreadSampleParams.properties.stream;
  definitions.v2.ThreadStartParams.properties.approvalsReviewer.description = "Reworded.";
  definitions.CommandExecutionRequestApprovalParams.properties.command.type = "array";
  definitions.FileChangeRequestApprovalParams.properties.alsoRun = { type: "string" };
  definitions.ServerRequest.oneOf.push({ properties: { method: { enum: ["item/future/requestApproval"] } } });
  expect(compareProtocols(protocol, other)).toEqual([
    { part: "CommandExecutionRequestApprovalParams.command", change: "changed", fatal: false },
    { part: "ThreadSampleParams.prompt", change: "missing", fatal: true },
    { part: "item/future/requestApproval", change: "new", fatal: false },
    { part: "FileChangeRequestApprovalParams.alsoRun", change: "new", fatal: false },
  ]);
});
