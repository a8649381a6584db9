import fs, { type Stats } from "node:fs";
import { join } from "node:path";
import type { PathSelection } from "../analysis/model/recovery.ts";
import { DataFileWriter } from "./data-file.ts";
import type { Entry, FileEntry } from "./manifest.ts";

/** Smaller files share one data file: a clone would save little, and each file costs an fsync. */
const MIN_CLONED_BYTES = 256 << 10;
const CHUNK_BYTES = 1 << 20;
const READ_FLAGS = fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK;
const CLONE_FLAGS = fs.constants.COPYFILE_FICLONE | fs.constants.COPYFILE_EXCL;
const DATA_FILE = "data";

export function openFile(path: string, flags: string | number): { descriptor: number } & Disposable {
  const descriptor = fs.openSync(path, flags, 0o600);
  return { descriptor, [Symbol.dispose]: () => fs.closeSync(descriptor) };
}

/** Flushes a file or a directory to the disk. */
export function syncPath(path: string): void {
  using file = openFile(path, "r");
  fs.fsyncSync(file.descriptor);
}

/** `lstat`, or undefined if `path` does not exist. */
export function getStats(path: string): Stats | undefined {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return undefined;
    throw error;
  }
}

export function getMode({ mode }: Stats): number {
  return mode & 0o7777;
}

export function readLinkTarget(path: string): string {
  return fs.readlinkSync(path, "buffer").toString("base64");
}

/** `copyPath` receives the content of a large file, and `writer` that of a small one. */
async function captureEntry(
  { path, onlyIfMissing }: PathSelection,
  writer: DataFileWriter,
  copyPath: string,
): Promise<Entry> {
  const stats = getStats(path);
  if (!stats) return { type: "absent", path, onlyIfMissing };
  if (stats.isSymbolicLink()) return { type: "link", path, onlyIfMissing, target: readLinkTarget(path) };
  const metadata = { path, onlyIfMissing, mode: getMode(stats), uid: stats.uid, gid: stats.gid };
  if (stats.isDirectory()) return { type: "directory", ...metadata };
  if (!stats.isFile()) throw new Error(`${path} is not a regular file, a directory or a symlink`);
  if (stats.size >= MIN_CLONED_BYTES) {
    fs.copyFileSync(path, copyPath, CLONE_FLAGS);
    fs.chmodSync(copyPath, 0o600);
    syncPath(copyPath);
    return { type: "file", ...metadata, size: fs.statSync(copyPath).size };
  }
  using source = openFile(path, READ_FLAGS);
  const offset = writer.byteCount;
  await writer.appendFile(source.descriptor);
  return { type: "file", ...metadata, size: writer.byteCount - offset, offset };
}

/** Copies the current state of `paths` into the snapshot's `directory`. */
export async function captureEntries(directory: string, paths: readonly PathSelection[]): Promise<Entry[]> {
  using data = openFile(join(directory, DATA_FILE), "wx");
  await using writer = new DataFileWriter(data.descriptor);
  const entries: Entry[] = [];
  for (const selection of paths) entries.push(await captureEntry(selection, writer, `${directory}/${entries.length}`));
  await writer.flush();
  return entries;
}

/** The stored content of a file entry. */
export class StoredFile {
  private readonly path: string;
  private readonly entry: FileEntry;

  /** Throws if the stored content is missing or truncated. */
  constructor(directory: string, entry: FileEntry, index: number) {
    this.path = join(directory, entry.offset === undefined ? String(index) : DATA_FILE);
    this.entry = entry;
    if (fs.statSync(this.path).size < (entry.offset ?? 0) + entry.size) throw new Error(`${this.path} is truncated`);
  }

  hasSameContent(path: string, stats: Stats): boolean {
    if (stats.size !== this.entry.size) return false;
    using file = openFile(path, READ_FLAGS);
    for (let position = 0; position < stats.size; position += CHUNK_BYTES) {
      const expected = this.readRange(position, Math.min(CHUNK_BYTES, stats.size - position));
      const actual = Buffer.alloc(expected.length);
      fs.readSync(file.descriptor, actual, { position });
      if (!actual.equals(expected)) return false;
    }
    return true;
  }

  /** `path` must not exist. */
  copyTo(path: string): void {
    if (this.entry.offset === undefined) fs.copyFileSync(this.path, path, CLONE_FLAGS);
    else fs.writeFileSync(path, this.readRange(0, this.entry.size), { flag: "wx", mode: 0o600 });
  }

  private readRange(start: number, length: number): Buffer {
    using file = openFile(this.path, "r");
    const buffer = Buffer.alloc(length);
    fs.readSync(file.descriptor, buffer, { position: (this.entry.offset ?? 0) + start });
    return buffer;
  }
}
