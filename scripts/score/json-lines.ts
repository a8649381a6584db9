import { readFileSync } from "node:fs";
import type * as z from "zod/mini";

/** Parses each non-blank line of `file` with `schema`. An error names the file and the line. */
export function readJsonLines<Row>(file: string, schema: z.ZodMiniType<Row>): Row[] {
  const lines = new TextDecoder().decode(readFileSync(file)).split("\n");
  return lines.flatMap((line, index) => {
    try {
      return line.trim() ? [schema.parse(JSON.parse(line))] : [];
    } catch (error) {
      throw new Error(`${file}:${index + 1}: ${(error as Error).message}`);
    }
  });
}
