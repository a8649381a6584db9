import { expect, test } from "vitest";
import { analyseScript } from "../../evaluator/test-support.ts";

const SOURCE = `import shutil, sys
match sys.argv[1:]:
    case ["list", name]: print(name)
    case ["list", name, "--purge"]: shutil.rmtree("purged")
    case ["remove", name]: shutil.rmtree(name)
    case _: pass
if len(sys.argv) == 1: shutil.rmtree("default")
`;

test.each([
  ["list a", []],
  ["list a --purge", ["purged"]],
  ["remove src", ["src"]],
  ["", ["default"]],
])("a sequence pattern with the arguments %j deletes %j", (args, expectedNames) => {
  const deletions = analyseScript("python", SOURCE, args).findings.filter(({ kinds }) => kinds.includes("deletion"));
  expect(deletions.flatMap(({ targets }) => targets.map(({ value }) => value.split("/").at(-1)))).toEqual(
    expectedNames,
  );
});
