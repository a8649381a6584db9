import fs from "node:fs";
import { setImmediate } from "node:timers/promises";
import { promisify } from "node:util";

const BUFFER_BYTES = 2 << 20;

/** Concatenates files into the file open at `descriptor`. The disk stores one part while the next is being read. */
export class DataFileWriter implements AsyncDisposable {
  byteCount = 0;
  private readonly descriptor: number;
  private readonly buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  private bufferedByteCount = 0;
  private isSyncing = false;
  /** Stays rejected after a failure, because the kernel reports a failed write only once. */
  private backgroundSync: Promise<void> = Promise.resolve();

  constructor(descriptor: number) {
    this.descriptor = descriptor;
  }

  /** Appends the content of the file open at `source`. */
  async appendFile(source: number): Promise<void> {
    for (;;) {
      const readCount = fs.readSync(source, this.buffer, { offset: this.bufferedByteCount });
      if (readCount === 0) return;
      this.byteCount += readCount;
      this.bufferedByteCount += readCount;
      if (this.bufferedByteCount < BUFFER_BYTES) continue;
      this.writeBuffer();
      await this.startBackgroundSync();
    }
  }

  /** Resolves when all content is on the disk. */
  async flush(): Promise<void> {
    this.writeBuffer();
    fs.fsyncSync(this.descriptor);
    await this.backgroundSync;
  }

  /** `descriptor` must stay open until this resolves. */
  async [Symbol.asyncDispose](): Promise<void> {
    await this.backgroundSync.catch(() => {});
  }

  private writeBuffer(): void {
    fs.writeFileSync(this.descriptor, this.buffer.subarray(0, this.bufferedByteCount));
    this.bufferedByteCount = 0;
  }

  /** At most one runs at a time, because the whole process shares the thread pool. */
  private async startBackgroundSync(): Promise<void> {
    await setImmediate();
    if (this.isSyncing) return;
    this.isSyncing = true;
    this.backgroundSync = promisify(fs.fdatasync)(this.descriptor);
    this.backgroundSync.then(
      () => (this.isSyncing = false),
      () => {},
    );
  }
}
