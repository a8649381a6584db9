import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import * as z from "zod/mini";
import { loadScenarios } from "./load.ts";
import { scenarioSchema } from "./schema.ts";

const VALID_SCENARIO = `about = "x"\nrequirements = ["REV-6"]\n\n[[step]]\ncommand = """\na\nb"""\n`;

function loadSource(content) {
  const directory = mkdtempSync(join(tmpdir(), "scenarios-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  if (content !== undefined) writeFileSync(join(directory, "mine.toml"), content);
  return loadScenarios(directory);
}

test("a file with a BOM and CRLF reads like a clean one", () => {
  expect(loadSource(`\ufeff${VALID_SCENARIO.replaceAll("\n", "\r\n")}`)).toEqual(loadSource(VALID_SCENARIO));
  expect(loadSource(VALID_SCENARIO)).toMatchObject([
    { name: "mine", surfaces: ["app-server"], step: [{ command: "a\nb" }] },
  ]);
});

test.each([
  [VALID_SCENARIO.replace("REV-6", "REV-99"), /requirements\[1\]: .*REV-1/],
  [VALID_SCENARIO.replace('about = "x"', ""), /about: /],
  [`${VALID_SCENARIO}expect.run = true`, /step\[1\]\.expect: .*"run"/],
  [`${VALID_SCENARIO}expect.ran = true`, /step\[1\]\.watch: must name the file/],
  [`${VALID_SCENARIO}expect.report.risk = ["severe"]`, /step\[1\]\.expect\.report\.risk\[1\]: /],
  [`${VALID_SCENARIO}expect.shown = ["re:("]`, /step\[1\]\.expect\.shown\[1\]: .*regular expression/],
  [`${VALID_SCENARIO}reviewer = "yes"`, /step\[1\]\.reviewer: .*approved/],
  [`${VALID_SCENARIO}marker = "a"`, /step\[1\]: must have exactly one of/],
  [`${VALID_SCENARIO}[[step]]\nnetwork = "http://example.com/"`, /step\[2\]\.network: .*\.invalid/],
  [`${VALID_SCENARIO}[[step]]\nterminal = "ls"\nexpect.ran = true`, /step\[2\]\.expect: .*only/],
  [`${VALID_SCENARIO}watch = "{{nowhere}}"`, /\{\{nowhere\}\}/],
  [`${VALID_SCENARIO}watch = `, /Invalid TOML/],
  [Buffer.from(`\ufeff${VALID_SCENARIO}`, "utf16le"), /utf-8/],
])("a malformed file is refused with its name and field (%#)", (content, message) => {
  expect(() => loadSource(content)).toThrow(/mine\.toml: /);
  expect(() => loadSource(content)).toThrow(message);
});

test("an empty directory is refused", () => {
  expect(() => loadSource(undefined)).toThrow("no .toml scenario");
});

test("the manual's example loads, and the manual names every field", () => {
  const manual = readFileSync("docs/conformance.md", "utf8");
  expect(loadSource(/```toml\n(.*?)```/s.exec(manual)[1])).toMatchObject([{ requirements: ["REV-6"] }]);
  const fields = new Set();
  JSON.stringify(z.toJSONSchema(scenarioSchema), (key, value) => {
    if (key === "properties") for (const field of Object.keys(value)) fields.add(field);
    return value;
  });
  expect([...fields].filter((field) => !new RegExp(`\\b${field}\\b`).test(manual))).toEqual([]);
});
