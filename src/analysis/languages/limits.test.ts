import { expect, test } from "vitest";
import { analyse } from "../analyse.ts";

const surroundings = { cwd: "/home/dev/project", workspace: "/home/dev/project", home: "/home/dev" };

function analyseCode(language: string, code: string) {
  if (language === "powershell") return analyse({ type: "command", shell: "powershell", command: code }, surroundings);
  return analyse(
    { type: "command", shell: "bash", command: `${language} '${code.replaceAll("'", "'\\''")}'` },
    surroundings,
  );
}

test.each([
  ["powershell", "("],
  ["powershell", '"$('],
  ["powershell", "&{"],
  ["python3 -c", "f("],
  ["node -e", "f("],
  ["perl -e", "f("],
])("%s rates as high risk the excessive nesting of %s", (language, opening) => {
  expect(analyseCode(language, opening.repeat(20_000)).risk).toBe("high");
});

test.each([
  ["powershell", `$a = 'xx'; ${"$a = $a + $a; ".repeat(60)}`],
  ["powershell", "$a = 'iex $a'; iex $a"],
])("%s fails the analysis of code with unbounded growth", (language, code) => {
  expect(analyseCode(language, code).failure?.key).toMatch(/characters|nesting/);
});

test.each([
  ["python3 -c", `a = 'xx'; ${"a = a + a; ".repeat(60)}exec(a)`],
  ["node -e", `let a = [1]; ${"a = [a, a].join(a); a = [a.length, ...a];".repeat(60)}; a = 'eval(a)'; eval(a)`],
])("%s rates as high risk the evaluation of text with unbounded growth", (language, code) => {
  expect(analyseCode(language, code)).toMatchObject({ risk: "high", hidesCode: true });
});

test("a call that is skipped past the step limit still makes a command runner high risk", () => {
  const callers = Array.from({ length: 16 }, (_, index) => `def f${index + 1}(x): f${index}(x); f${index}(x)\n`);
  const code = `import os\ndef f0(x): os.system(x)\n${callers.join("")}f16("")\nf0("rm -rf src")`;
  expect(analyseCode("python3 -c", code)).toMatchObject({ risk: "high", hidesCode: true });
});
