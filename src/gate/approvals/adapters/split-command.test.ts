import * as fc from "fast-check";
import { join, split } from "shlex";
import { expect, test } from "vitest";
import { splitCommand } from "./split-command.ts";

const createText = (characters: string) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 12 });

test("reverses quoting", async () => {
  const argv = fc.array(createText(`a $\`'"\\\n\t#é`));
  await fc.assert(
    fc.property(argv, (words) => void expect(splitCommand(join(words))).toEqual(words)),
    { seed: 1, numRuns: 500 },
  );
});

test("agrees with shlex, also on what it refuses", async () => {
  const tryParse = (parse: (text: string) => string[], text: string) => {
    try {
      return parse(text);
    } catch {
      return "refused";
    }
  };
  await fc.assert(
    fc.property(
      createText(`ab '"\\\t`),
      (text) => void expect(tryParse(splitCommand, text)).toEqual(tryParse(split, text)),
    ),
    { seed: 1, numRuns: 2000 },
  );
});
