/**
 * A request's file is append-only JSON lines: the entry, then resolutions. Appends are ordered by the kernel, so the
 * second line wins, whether a person, the deadline or a signal wrote it. An open file stays readable once it is removed.
 */
import { randomUUID } from "node:crypto";
import { appendFileSync, closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import * as z from "zod/mini";
import { reportSchema } from "../protocol/report.ts";
import { reviewRequestSchema } from "../protocol/request.ts";
import { reviewResponseSchema } from "../protocol/response.ts";

const entrySchema = z.object({
  request: z.extend(reviewRequestSchema, { report: reportSchema }),
  receivedAt: z.number(),
  /** When the reviewer stops waiting, a little before the request's deadline. */
  expiresAt: z.number(),
});
export type InboxEntry = z.infer<typeof entrySchema>;

const resolutionSchema = z.union([reviewResponseSchema, z.enum(["expired", "withdrawn"])]);
/** A person's answer, or why there is none. */
export type Resolution = z.infer<typeof resolutionSchema>;

const recordSchema = z.object({ reviewId: z.string(), nonce: z.string(), resolution: resolutionSchema });
type ResolutionRecord = z.infer<typeof recordSchema>;

const APPEND_FLAGS = constants.O_RDWR | constants.O_APPEND;

/** The line that starts at `offset`, or undefined while it is incomplete. */
function readLine(descriptor: number, offset: number): Buffer | undefined {
  const buffer = Buffer.alloc(Math.max(0, fstatSync(descriptor).size - offset));
  const lineEnd = buffer.subarray(0, readSync(descriptor, buffer, { position: offset })).indexOf("\n");
  return lineEnd < 0 ? undefined : buffer.subarray(0, lineEnd + 1);
}

function parseLine<Schema extends z.ZodMiniType>(line: Buffer, schema: Schema): z.infer<Schema> | undefined {
  try {
    return schema.parse(JSON.parse(line.toString()));
  } catch {
    return undefined;
  }
}

export class EntryFile implements Disposable {
  readonly entry: InboxEntry;
  private readonly descriptor: number;
  private readonly entryByteCount: number;

  private constructor(descriptor: number, entry: InboxEntry, entryByteCount: number) {
    this.descriptor = descriptor;
    this.entry = entry;
    this.entryByteCount = entryByteCount;
  }

  static create(path: string, entry: InboxEntry): EntryFile {
    const line = Buffer.from(`${JSON.stringify(entry)}\n`);
    const descriptor = openSync(path, APPEND_FLAGS | constants.O_CREAT | constants.O_EXCL, 0o600);
    appendFileSync(descriptor, line);
    return new EntryFile(descriptor, entry, line.length);
  }

  /** Returns undefined if the file is missing, incomplete or in another format. */
  static open(path: string): EntryFile | undefined {
    let descriptor: number;
    try {
      descriptor = openSync(path, APPEND_FLAGS);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
      throw error;
    }
    const line = readLine(descriptor, 0);
    const entry = line && parseLine(line, entrySchema);
    if (line && entry) return new EntryFile(descriptor, entry, line.length);
    // An empty record withdraws the request, which would otherwise wait unlisted, as after an upgrade of the reviewer.
    if (line) appendFileSync(descriptor, "\n");
    closeSync(descriptor);
    return undefined;
  }

  readResolution(): Resolution | undefined {
    return this.readFirstRecord()?.resolution;
  }

  /** Returns whether `resolution` is the first, and so the one that counts. */
  appendResolution(resolution: Resolution): boolean {
    const record: ResolutionRecord = { reviewId: this.entry.request.review_id, nonce: randomUUID(), resolution };
    appendFileSync(this.descriptor, `${JSON.stringify(record)}\n`);
    return this.readFirstRecord()?.nonce === record.nonce;
  }

  [Symbol.dispose](): void {
    closeSync(this.descriptor);
  }

  /** A corrupt record, or one for another request, withdraws this one. */
  private readFirstRecord(): Partial<ResolutionRecord> | undefined {
    const line = readLine(this.descriptor, this.entryByteCount);
    if (!line) return undefined;
    const record = parseLine(line, recordSchema);
    return record?.reviewId === this.entry.request.review_id ? record : { resolution: "withdrawn" };
  }
}
