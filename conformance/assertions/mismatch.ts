import { isDeepStrictEqual } from "node:util";

function formatValue(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? "nothing");
}

/** The build did something other than what was expected. */
export class Mismatch extends Error {
  readonly expected: string;
  readonly actual: string;

  constructor(message: string, expected: unknown, actual: unknown) {
    super(message);
    this.expected = formatValue(expected);
    this.actual = formatValue(actual);
  }
}

export function assertEqual(description: string, actual: unknown, expected: unknown): void {
  if (!isDeepStrictEqual(actual, expected)) throw new Mismatch(description, expected, actual);
}
