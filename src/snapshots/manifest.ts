import { isAbsolute, normalize } from "node:path";
import * as z from "zod/mini";

export const FORMAT_VERSION = 1;

const count = z.int().check(z.gte(0));
const objectId = z.string().check(z.regex(/^[\da-f]{40,64}$/));
const refName = z.string().check(z.regex(/^(?:HEAD$|refs\/)/));
const absolutePath = z.string().check(z.refine((path) => isAbsolute(path) && normalize(path) === path));
const location = { path: absolutePath, onlyIfMissing: z.optional(z.boolean()) };
const permissions = { mode: count, uid: count, gid: count };

const entrySchema = z.discriminatedUnion("type", [
  // With `offset`, the content is in the file `data`. Otherwise it is the file named after the entry's index.
  z.object({ type: z.literal("file"), ...location, ...permissions, size: count, offset: z.optional(count) }),
  z.object({ type: z.literal("directory"), ...location, ...permissions }),
  // In base64, because a link's target need not be UTF-8.
  z.object({ type: z.literal("link"), ...location, target: z.string() }),
  z.object({ type: z.literal("absent"), ...location }),
]);

const repositorySchema = z.object({
  gitDirectory: absolutePath,
  /** `value` is an object id, the ref that a symbolic ref names, or null for a ref that does not exist. */
  refs: z.array(z.object({ name: refName, value: z.nullable(z.union([objectId, refName])) })),
  /** The `branch.NAME.*` settings of those refs. */
  settings: z.array(z.tuple([z.string().check(z.startsWith("branch.")), z.string()])),
  /** Oldest first. */
  stash: z.optional(z.array(z.object({ commit: objectId, message: z.string() }))),
  /** The stash commits that an undo added after this snapshot. */
  addedStashCommits: z.optional(z.array(objectId)),
  push: z.optional(z.object({ remote: z.string(), branch: z.string(), directory: z.string(), commit: objectId })),
});

export const summarySchema = z.object({
  version: z.literal(FORMAT_VERSION),
  time: z.iso.datetime(),
  workspace: z.string(),
  /** The report's summary. The command itself may hold a secret. */
  description: z.string(),
  /** The report's. */
  locale: z.optional(z.string()),
  byteCount: count,
  /** The snapshot whose restoration replaced this content. */
  undoes: z.optional(z.string()),
  /** It was taken by the second run of an interrupted undo. */
  isResumption: z.optional(z.boolean()),
});

export const manifestSchema = z.object({ entries: z.array(entrySchema), repositories: z.array(repositorySchema) });

export type Entry = z.infer<typeof entrySchema>;
export type FileEntry = Extract<Entry, { type: "file" }>;
export type StoredRepository = z.infer<typeof repositorySchema>;
export type Manifest = z.infer<typeof manifestSchema>;
export type SnapshotSummary = z.infer<typeof summarySchema> & { id: string; directory: string };
