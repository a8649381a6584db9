import type { Answer, QuestionParameters, QuestionType } from "../model/evidence.ts";
import {
  createLiteral,
  createUnknownValue,
  mergeTaint,
  type Taint,
  type Text,
  toValue,
  type Value,
} from "../model/value.ts";
import { reportPathAccess } from "../paths/access.ts";
import { locatePath, type PathLocation } from "../paths/locate.ts";
import { checkBulkOverwrite, takeMovedSources } from "../paths/losses.ts";
import type { PathOperation, PathOptions } from "../paths/rate.ts";
import { toAbsolutePath, toDisplayPath } from "../paths/resolve.ts";
import type { ChangeQueries } from "./change-tracker.ts";
import type { Frame } from "./frame.ts";
import { reportShownCredentials } from "./show-output.ts";

export const STDIN = /^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/;

/** Unlike `join`, this does not copy the text, which matters for a file that grows line by line. */
function concatenateValues(first: Value, separator: string, second: Value): Value {
  const taint = mergeTaint(first.taint, second.taint);
  return { text: first.text + separator + second.text, known: first.known && second.known, taint };
}

/** The file operations of the rule API. Each is rated by the location of its path. */
export class FileContext {
  /** The taint of all the program's inputs, which its output inherits. */
  taint: Taint | undefined;
  readonly frame: Frame;

  constructor(frame: Frame) {
    this.frame = frame;
    this.taint = frame.stdin?.taint;
  }

  /** What is piped or redirected in, if anything. */
  get stdin(): Value | undefined {
    return this.frame.stdin;
  }

  /** The absolute form of a path. */
  resolve(path: Text): Value {
    const absolutePath = toAbsolutePath(this.frame, toValue(path));
    const text = toDisplayPath(absolutePath.text);
    return text === absolutePath.text ? absolutePath : { ...absolutePath, text };
  }

  locate(path: Text): PathLocation {
    return locatePath(this.frame, toAbsolutePath(this.frame, toValue(path)));
  }

  /** Reads content, which may then be shown or sent. `-` is stdin. */
  read(path: Text, options?: PathOptions): Value {
    const value = toValue(path);
    if (STDIN.test(value.text)) return this.stdin ?? createUnknownValue("stdin");
    if (value.text === "/dev/null") return createLiteral("");
    const secrets = reportPathAccess(this.frame, "read", value, options);
    const content = this.getWrittenContent(value) ?? createUnknownValue(value.text);
    const taint = mergeTaint(content.taint, secrets);
    this.taint = mergeTaint(this.taint, taint);
    return { ...content, taint };
  }

  /** Loads settings or a key without showing them, so a secret file is not reported as read. */
  use(path: Text, options?: PathOptions): void {
    reportPathAccess(this.frame, "use", toValue(path), options);
  }

  /** Reads names, sizes or checksums only. */
  list(path: Text, options?: PathOptions): void {
    reportPathAccess(this.frame, "list", toValue(path), options);
  }

  /** Creates a file or directory, without changing an existing one. */
  create(path: Text, content?: Value, options?: PathOptions): void {
    reportPathAccess(this.frame, "create", toValue(path), { empty: !content, ...options });
    if (content) this.recordContent(path, createUnknownValue(toValue(path).text, content.taint));
  }

  /** Replaces a file. Without `content`, the new content is unknown and has the taint of all inputs. */
  overwrite(path: Text, content?: Value, options?: PathOptions): void {
    const newContent = content ?? createUnknownValue(toValue(path).text, this.taint);
    if (newContent.known) checkBulkOverwrite(this.frame, toValue(path));
    // This write may be in a branch that is not taken, so what an earlier one wrote still counts.
    const previousContent = this.getWrittenContent(path);
    this.write("overwrite", path, previousContent ? concatenateValues(previousContent, "\n", newContent) : newContent, {
      derived: !newContent.known,
      ...options,
    });
  }

  /** Changes a file in place. */
  edit(path: Text, options?: PathOptions): void {
    const taint = mergeTaint(this.taint, this.getWrittenContent(path)?.taint);
    this.write("edit", path, createUnknownValue(toValue(path).text, taint), options);
  }

  append(path: Text, content?: Value, options?: PathOptions): void {
    this.write(
      "append",
      path,
      concatenateValues(
        this.getWrittenContent(path) ?? createUnknownValue(""),
        "",
        content ?? createUnknownValue("", this.taint),
      ),
      options,
    );
  }

  delete(path: Text, options?: PathOptions): void {
    reportPathAccess(this.frame, "delete", toValue(path), { inLoop: this.frame.inLoop, ...options });
    for (const origin of takeMovedSources(this.frame, toValue(path)))
      reportPathAccess(this.frame, "delete", origin, options);
    this.frame.files.directories.clear();
  }

  /** Changes permissions or the owner. */
  chmod(path: Text, options?: PathOptions): void {
    reportPathAccess(this.frame, "permissions", toValue(path), options);
  }

  /** A file's text, if this command wrote it or a probe fetched it. Otherwise the probes are asked for it. */
  getFileText(path: Text): string | undefined {
    const written = this.getWrittenContent(path);
    if (written) return written.known ? written.text : undefined;
    const absolutePath = this.resolve(path);
    return absolutePath.known && !absolutePath.glob ? this.queryProbes("text", { path: absolutePath.text }) : undefined;
  }

  /** Queries the probes for an answer that affects the rating. Returns `undefined` on another execution host. */
  queryProbes<Type extends QuestionType>(type: Type, parameters: QuestionParameters<Type>): Answer<Type> | undefined {
    return this.frame.executionHost ? undefined : this.frame.evidence.query(type, parameters);
  }

  /** Whether an earlier step has written any file. */
  get hasWrittenFiles(): boolean {
    return this.frame.files.written.size > 0;
  }

  /** The content that earlier steps have written to `path`. */
  getWrittenContent(path: Text): Value | undefined {
    const { written } = this.frame.files;
    return toValue(path).content ?? (written.size > 0 ? written.get(this.getFileKey(path)) : undefined);
  }

  /** Records a file's new content without reporting a write. */
  recordContent(path: Text, content: Value): void {
    const fileKey = this.getFileKey(path);
    this.frame.files.written.set(fileKey, content);
    this.frame.files.writtenNames.add(fileKey.slice(fileKey.lastIndexOf("/") + 1));
  }

  /** What the earlier steps may have changed. */
  get changes(): ChangeQueries {
    return this.frame.files.changes;
  }

  /** Records that the directory at the canonical `path` now exists, so that `cd` into it cannot fail. */
  recordDirectory(path: string): void {
    this.frame.files.directories.add(path);
  }

  hasCreatedDirectory(path: string): boolean {
    return this.frame.files.directories.has(path);
  }

  /** Records a link at `path` to `target`. Both are canonical. */
  recordLink(path: string, target: string): void {
    this.frame.files.links.set(path, target);
  }

  /** Records a copy or move from `source`, or without `source` a link, at `target`. Both are canonical. */
  recordTransfer(target: string, source?: string): void {
    this.frame.files.changes.recordTransfer(target, source);
  }

  private getFileKey(path: Text): string {
    return `${this.frame.executionHost?.name ?? ""}\0${toDisplayPath(toAbsolutePath(this.frame, toValue(path)).text)}`;
  }

  private write(operation: PathOperation, path: Text, content: Value, options?: PathOptions): void {
    const value = toValue(path);
    if (value.text === "-") return;
    value.consume?.(content);
    reportPathAccess(this.frame, operation, value, options);
    if (value.text !== "/dev/null") reportShownCredentials(this.frame, content);
    if (!value.text.startsWith("/dev/") || value.text.startsWith("/dev/shm/")) this.recordContent(value, content);
  }
}
