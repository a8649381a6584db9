import { runBundle } from "../run-bundle.ts";

export function run(args: string[]): Promise<number> {
  return runBundle("demo", args);
}
