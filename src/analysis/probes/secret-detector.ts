import type { LineSearch, ReadScope } from "../model/read-scope.ts";
import { type FileKind, findSecretRanges, isOrdinaryKind } from "../secrets/file-kinds.ts";
import type { SecretRange } from "../secrets/redact.ts";
import { requireResult } from "./disk.ts";
import { compileContentFilter, compileLineSearch } from "./line-search.ts";
import type { ProbeContext } from "./probe-context.ts";

export const MAX_CONTENT_BYTES = 1 << 20;
/** Data and source files are searched for fewer patterns. */
export const MAX_ORDINARY_BYTES = 16 << 20;
/** gzip, compress, zstd, bzip2, xz, lzma, lz4, zip, 7z and rar. */
const COMPRESSED_SIGNATURE = /^(?:1f8b|1f9d|28b52ffd|425a68|fd377a58|5d0000|04224d18|504b0304|377abcaf|52617221)/;

/** The lines that overlap `range`, with `contextLines` on each side. */
function listLinesAround(text: string, range: SecretRange, contextLines: number): string[] {
  let start = range.start + 1;
  let end = range.end - 1;
  for (let count = 0; count <= contextLines && (start > 0 || end < text.length); count++) {
    start = start > 1 ? text.lastIndexOf("\n", start - 2) + 1 : 0;
    end = text.indexOf("\n", end + 1);
    if (end < 0) end = text.length;
  }
  return text.slice(start, end).split("\n");
}

/** Throws for a format that Node can't read, and past `MAX_ORDINARY_BYTES`. Other content is returned as it is. */
async function decompress(content: Buffer): Promise<Buffer> {
  const signature = content.toString("hex", 0, 4);
  if (!COMPRESSED_SIGNATURE.test(signature)) return content;
  const { gunzipSync, zstdDecompressSync } = await import("node:zlib");
  return (signature.startsWith("1f8b") ? gunzipSync : zstdDecompressSync)(content, {
    maxOutputLength: MAX_ORDINARY_BYTES,
  });
}

/** Decides for each file whether one read shows a secret from it. */
export class SecretDetector {
  private readonly matchers = new Map<LineSearch, Promise<(line: string) => boolean>>();
  private readonly probeContext: ProbeContext;
  private readonly scope: ReadScope;
  private readonly mayShowLines: (content: Buffer) => boolean;

  constructor(probeContext: ProbeContext, scope: ReadScope) {
    this.probeContext = probeContext;
    this.scope = scope;
    const search = scope.lines ?? scope.containing;
    this.mayShowLines = search ? compileContentFilter(search) : () => true;
  }

  async exposesSecret(path: string, kind: FileKind): Promise<boolean> {
    const { disk } = this.probeContext;
    const { lines } = this.scope;
    const stats = requireResult(await disk.getStats(path));
    if (!stats?.isFile() || stats.size === 0) return false;
    if (stats.size > MAX_CONTENT_BYTES && kind === "secret" && !lines) return true;
    const content = await disk.readFile(path, isOrdinaryKind(kind) ? MAX_ORDINARY_BYTES : MAX_CONTENT_BYTES);
    if (!content && (await disk.isForbidden(path))) return false;
    const bytes = this.scope.decompresses ? await decompress(requireResult(content)) : requireResult(content);
    // PowerShell writes such logs, and ripgrep decodes them.
    const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
    if (!isUtf16 && !this.mayShowLines(bytes)) return false;
    const text = bytes.toString(isUtf16 ? "utf16le" : "utf8");
    return this.exposesSecretInText(text, kind);
  }

  async exposesSecretInText(text: string, kind: FileKind): Promise<boolean> {
    const { lines, containing } = this.scope;
    const ranges = findSecretRanges(text, kind);
    if (ranges.length === 0 || (containing && !(await this.selectsAny(containing, text.split("\n"))))) return false;
    if (!lines) return true;
    // Every line is near a secret in such a file, and visiting each one's context would take quadratic time.
    if (ranges.length > 100 && (lines.contextLines || kind !== "secret"))
      return this.selectsAny(lines, text.split("\n"));
    return this.selectsAny(
      lines,
      ranges.flatMap((range) => listLinesAround(text, range, lines.contextLines ?? 0)),
    );
  }

  /** False if the read is not a search. */
  async searchSelectsAny(lines: readonly string[]): Promise<boolean> {
    const search = this.scope.lines ?? this.scope.containing;
    return search !== undefined && this.selectsAny(search, lines);
  }

  private async selectsAny(search: LineSearch, lines: readonly string[]): Promise<boolean> {
    const isSelected = await this.matchers.getOrInsertComputed(search, compileLineSearch);
    for (const line of lines) {
      if (requireResult(await this.probeContext.disk.runInTimeSlice(() => isSelected(line)))) return true;
    }
    return false;
  }
}
