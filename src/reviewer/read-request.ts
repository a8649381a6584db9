import { type ReviewRequest, reviewRequestSchema } from "../protocol/request.ts";

/** Checks a parsed request. A `report` in another implementation's form is dropped, so that the reviewer makes its own. */
export function parseReviewRequest(document: unknown): ReviewRequest {
  const strictResult = reviewRequestSchema.safeParse(document);
  if (strictResult.success) return strictResult.data;
  // Rust writes null for a field that it doesn't know.
  const omitNullFields = (fields: unknown): object =>
    Object.fromEntries(Object.entries(fields ?? {}).filter(([, value]) => value !== null));
  const envelope: { request?: unknown } = omitNullFields(document);
  const core = { ...envelope, request: omitNullFields(envelope.request), report: undefined, suggestions: undefined };
  const parsed = reviewRequestSchema.safeParse(core);
  if (parsed.success) return parsed.data;
  const fields = parsed.error.issues.map(({ path }) => path.join("."));
  throw new Error(`not a version 1 review request; missing or wrong: ${fields.join(", ")}`);
}
