import * as z from "zod/mini";
import { predicateSchema } from "./predicate.ts";
import { reportSchema } from "./report.ts";
import { reviewRequestSchema } from "./request.ts";
import { reviewResponseSchema } from "./response.ts";

/** JSON Schema for each public document, by file name. Extra fields are allowed, as later releases may add some. */
export function createJsonSchemas(): Record<string, object> {
  const schemas = {
    request: reviewRequestSchema,
    response: reviewResponseSchema,
    report: reportSchema,
    predicate: predicateSchema,
  };
  return Object.fromEntries(
    Object.entries(schemas).map(([name, schema]) => [`${name}.json`, z.toJSONSchema(schema, { io: "input" })]),
  );
}
