import { expect, test } from "vitest";
import { buildReportInFixtureHome } from "../../../../scripts/score/probed.ts";
import { analyseScript } from "./test-support.ts";

const DELETION = 'import shutil; shutil.rmtree("src")\n';
const repeat = (count: number, format: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => format(index)).join("");

async function listUncertainties(files: Record<string, string>): Promise<string> {
  const row = { kind: "limit", command: "python3 main.py", shell: "bash", files, risk: ["medium"] } as const;
  return (await buildReportInFixtureHome({ ...row, risk: [...row.risk] })).scope.uncertain.join("\n");
}

test("a script past the size limit is named as not examined", async () => {
  expect(await listUncertainties({ "main.py": "# padding\n".repeat(30_000) })).toMatch(/main\.py was not examined/);
});

test("an import past the size limit is named as not examined", async () => {
  const files = { "main.py": "import large\n", "large.py": "# padding\n".repeat(30_000) };
  expect(await listUncertainties(files)).toMatch(/not examined: large\./);
});

test("the imports past the file limit are named as not examined", async () => {
  const modules = Object.fromEntries(Array.from({ length: 41 }, (_, index) => [`m${index}.py`, "x = 1\n"]));
  const uncertainties = await listUncertainties({ ...modules, "main.py": repeat(41, (index) => `import m${index}\n`) });
  expect(uncertainties.match(/m\d+\.py was not examined/g)).toEqual([
    "m39.py was not examined",
    "m40.py was not examined",
  ]);
});

test("a chain of imports longer than the rounds of probes is reported as not examined", async () => {
  const modules = Object.fromEntries(
    Array.from({ length: 20 }, (_, index) => [`m${index}.py`, `import m${index + 1}\n`]),
  );
  expect(await listUncertainties({ ...modules, "main.py": "import m0\n" })).toMatch(/m1\d\b/);
});

test.each([
  ["call depth", `${repeat(300, (index) => `def f${index}(): f${index + 1}()\n`)}f0()\n`],
  [
    "step count",
    `${repeat(30, (index) => `def f${index}(): f${index + 1}(); f${index + 1}(); f${index + 1}()\n`)}f0()\n`,
  ],
])("past the limit on %s, earlier effects stay and the rest is reported as not examined", (_limit, source) => {
  const { risk, unknowns, failure } = analyseScript("python", DELETION + source);
  expect({ risk, failure }).toEqual({ risk: "high", failure: undefined });
  expect(unknowns.map(({ key }) => key)).toContain("code:unknown.syntax");
});

test("an effect after text that grows without bound is still reported", () => {
  expect(analyseScript("python", `a = "xx"\n${"a = a + a\n".repeat(60)}${DELETION}`).findings[0]?.kinds).toContain(
    "deletion",
  );
});

test("an effect after loops that are too long to unroll is still reported", () => {
  const loops = `L = [${repeat(100, (index) => `"a${index}",`)}]\nfor a in L:\n for b in L:\n  for c in L: x = a + b\n`;
  expect(analyseScript("python", loops + DELETION).risk).toBe("high");
});
