import * as z from "zod/mini";
import type { TomlTable } from "../platform/toml-file.ts";

const EXPECTED_VALUES = {
  locale: 'a language tag such as "zh-CN"',
  format: '"box" or "plain"',
  model_wait_ms: "a whole number from 0 to 600000",
  predicate_ttl_seconds: "a number above 0 and up to 86400",
  probes: "true or false",
  predicates: "true or false",
  snapshots: "true or false",
} as const;

const settingsSchema = z.strictObject({
  locale: z.optional(z.string()),
  /** When unset, low and medium reports in the conversation are compact. */
  format: z.optional(z.enum(["box", "plain"])),
  model_wait_ms: z.optional(z.int().check(z.gte(0), z.lte(600_000))),
  predicate_ttl_seconds: z.optional(z.number().check(z.positive(), z.lte(86_400))),
  probes: z.optional(z.boolean()),
  predicates: z.optional(z.boolean()),
  snapshots: z.optional(z.boolean()),
});
export type StoredSettings = z.infer<typeof settingsSchema>;

/** Throws an error that names `path` and each invalid setting of `table`. */
export function validateSettings(table: TomlTable, path: string): StoredSettings {
  const parsed = settingsSchema.safeParse(table);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map((issue) =>
    issue.code === "unrecognized_keys"
      ? `unknown setting ${issue.keys.join(", ")} (known: ${Object.keys(EXPECTED_VALUES).join(", ")})`
      : `${String(issue.path[0])} must be ${EXPECTED_VALUES[issue.path[0] as keyof typeof EXPECTED_VALUES]}`,
  );
  throw new Error(`${path}: ${problems.join("; ")}`);
}
