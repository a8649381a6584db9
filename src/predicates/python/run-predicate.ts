import type { Predicate } from "../../protocol/predicate.ts";
import type { ResolvedRequest } from "../ceiling/request.ts";
import { findDirectViolation, findViolation } from "../ceiling/violation.ts";
import { deriveCode } from "../suggest/derived.ts";
import type { PythonInterpreter } from "./interpreter.ts";
import type { EvaluationResult } from "./messages.ts";

/** Derived code only repeats terms of its ceiling, so the ceiling check replaces it and no interpreter is started. */
export async function runPredicate(
  interpreter: PythonInterpreter,
  { code, ceiling }: Pick<Predicate, "code" | "ceiling">,
  requests: readonly ResolvedRequest[],
): Promise<EvaluationResult> {
  if (code === deriveCode(ceiling)) return { answers: requests.map((request) => !findViolation(ceiling, request)) };
  // A line that the ceiling admits only part by part is passed to the code part by part too.
  const groups = requests.map((request) =>
    request.parts.length > 0 && findDirectViolation(ceiling, request) ? request.parts : [request],
  );
  const result = await interpreter.run({ code, requests: groups.flat().map(({ data }) => data) });
  if ("fault" in result) return result;
  const answers = [...result.answers];
  return { answers: groups.map(({ length }) => answers.splice(0, length).filter(Boolean).length === length) };
}
