const MAX_ENTRY_CHARS = 4000;
const MAX_ENTRIES = 2000;

/** The messages on each channel of one test environment, in order. It is bounded, as a test may stream megabytes. */
export class Trace {
  private readonly startMs = performance.now();
  private readonly entries: string[] = [];

  add(channel: string, text: string): void {
    const truncated =
      text.length > MAX_ENTRY_CHARS ? `${text.slice(0, MAX_ENTRY_CHARS)}… (${text.length} characters)` : text;
    const elapsed = Math.round(performance.now() - this.startMs);
    this.entries.push(`${String(elapsed).padStart(6)} ms  ${channel}  ${truncated}`);
    if (this.entries.length > 2 * MAX_ENTRIES) this.entries.splice(0, MAX_ENTRIES);
  }

  clear(): void {
    this.entries.length = 0;
  }

  toString(): string {
    return this.entries.join("\n");
  }
}
