import * as z from "zod/mini";
import type { TomlTable } from "../../platform/toml-file.ts";
import { DEFAULT_REVIEW_TIMEOUT_MS } from "../../protocol/request.ts";
import type { ReviewerProgram } from "../../reviewer/reviewer-process.ts";

/** The keys that stock Codex doesn't know. */
export const REVIEWER_KEYS = ["approvals_reviewer_command", "approvals_reviewer_timeout_ms"] as const;

/** The comment that config.toml holds while automatic review has replaced "command". */
export const PAUSED_MARKER =
  '# Preflight restores approvals_reviewer = "command" when automatic review is switched off.';

const MAX_TIMEOUT_MS = 2 ** 31 - 1;
const argvSchema = z.tuple([z.string().check(z.regex(/\S/))], z.string());
const timeoutSchema = z._default(z.int().check(z.gte(1), z.lte(MAX_TIMEOUT_MS)), DEFAULT_REVIEW_TIMEOUT_MS);

/** `config` must not include project layers: a repository can't choose the reviewer. */
export function parseReviewerProgram(config: TomlTable, codexHome: string): ReviewerProgram | undefined {
  if (config.approvals_reviewer !== "command") return undefined;
  const argv = argvSchema.safeParse(config.approvals_reviewer_command).data;
  if (!argv) {
    throw new Error(
      'approvals_reviewer = "command" needs approvals_reviewer_command, a non-empty list of strings such as ["/abs/path/to/program", "arg1"]',
    );
  }
  const timeoutMs = timeoutSchema.safeParse(config.approvals_reviewer_timeout_ms).data;
  if (!timeoutMs) throw new Error(`approvals_reviewer_timeout_ms must be a whole number from 1 to ${MAX_TIMEOUT_MS}`);
  return { argv, cwd: codexHome, timeoutMs };
}
