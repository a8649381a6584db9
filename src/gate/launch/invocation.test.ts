import * as fc from "fast-check";
import { expect, test } from "vitest";
import { CodexInvocation } from "./invocation.ts";

const parseLine = (line: string) => new CodexInvocation(line.split(" "));

test.each([
  ["e resume --last hi", "exec resume", ["--last"], ["hi"]],
  ["-m exec exec exec", "exec", ["--model=exec"], ["exec"]],
  ["-mo3 -s=read-only -- exec -c", "", ["--model=o3", "--sandbox=read-only"], ["exec", "-c"]],
  ["-c a=b=c --yolo", "", ["--config=a=b=c", "--dangerously-bypass-approvals-and-sandbox"], []],
  ["exec -i a.png b.png --json -", "exec", ["--image=a.png", "--image=b.png", "--json"], ["-"]],
  ["exec resume -i a.png id", "exec resume", ["--image=a.png"], ["id"]],
  ["hello resume", "", [], ["hello", "resume"]],
  ["sandbox sh -c ls", "sandbox", [], []],
  ["constructor --__proto__", "", ["--__proto__"], ["constructor"]],
])("%s", (line, name, options, operands) => {
  const invocation = parseLine(line);
  expect([invocation.name, invocation.formatOptionsExcept([]), invocation.operands]).toEqual([name, options, operands]);
});

test("only a bare first word can be a subcommand of another release", () => {
  expect(parseLine("-m x uninstall now").possibleSubcommand).toBe("uninstall");
  for (const line of ["-- uninstall", "Fix it", "resume name"])
    expect(parseLine(line).possibleSubcommand).toBeUndefined();
});

test("option values and prompts round-trip, and omitting an option leaves the other arguments unchanged", async () => {
  const formatterArbitrary = fc.constantFrom(
    (value: string) => ["-m", value],
    (value: string) => ["--model", value],
    (value: string) => [`--model=${value}`],
  );
  await fc.assert(
    fc.property(formatterArbitrary, fc.string({ minLength: 1 }), fc.string(), (formatOption, value, prompt) => {
      const invocation = new CodexInvocation(["exec", "--json", ...formatOption(value), "--", prompt]);
      expect([invocation.getLastValue("model"), invocation.operands]).toEqual([value, [prompt]]);
      expect(new CodexInvocation(invocation.formatOptionsExcept([])).getLastValue("model")).toBe(value);
      expect(invocation.omitOptions(({ name }) => name === "model")).toEqual(["exec", "--json", "--", prompt]);
    }),
    { seed: 1 },
  );
});
