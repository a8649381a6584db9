import { defineEffect, type Effect, withWording } from "../model/effects.ts";
import type { Finding, Phrase, ProbeRequest, Target } from "../model/facts.ts";
import {
  collectTaint,
  createLiteral,
  createUnknownValue,
  joinValues,
  mergeTaint,
  type Text,
  toValue,
  type Value,
} from "../model/value.ts";
import type { PathOptions } from "../paths/rate.ts";
import { markOptionValue, toAbsolutePath, toDisplayPath, toPathTarget } from "../paths/resolve.ts";
import type { WorkUnit } from "./analysis-budget.ts";
import { checkVariable, getVariableValue } from "./environment.ts";
import { FileContext, STDIN } from "./file-context.ts";
import { createChildFrame, type Frame, getWorkingDirectories, RECURSIVE_CALL, type RunOptions } from "./frame.ts";
import { downloads, isLoopback, isNetworkUrl, parseHostTarget, reportLeak, sendsLocally, uploads } from "./network.ts";
import { recordEffect } from "./record.ts";
import { CWD, createScalarBinding, PLACEHOLDER, Scope } from "./scope.ts";

const runsDownload = defineEffect("shell:runsDownload", "critical", "remote_code", "execution");
const runsHiddenCode = defineEffect("shell:runsHiddenCode", "high", "execution");
const runsScript: Effect = { ...defineEffect("shell:runsScript", "medium", "execution"), targetType: "path" };

/** The rule API: how the rules for a program, a cmdlet or inline code report effects and query state. */
export class Context extends FileContext {
  private outputParts: Value[] | undefined;
  public name: string;

  /** `name` is the program's name in messages, with its subcommands. */
  constructor(frame: Frame, name: string) {
    super(frame);
    this.name = name;
  }

  /** The working directory. */
  get cwd(): Value {
    return this.resolve(".");
  }

  /** The printed output or, if none was modelled, an unknown value with the taint of all inputs. */
  get output(): Value {
    // Joining with an empty part would drop a selection.
    const printed = this.outputParts?.filter(({ text, known, taint }) => text !== "" || !known || taint);
    return printed ? joinValues(printed) : createUnknownValue(`$(${this.name})`, this.taint);
  }

  print(output: Text): void {
    this.outputParts ??= [];
    this.outputParts.push(toValue(output));
  }

  /** Adds a finding. Its kinds also propagate taint: secrets and downloads taint the output, and network writes leak it. */
  report(effect: Effect, targets: readonly (Text | Target | undefined)[] = [], values?: Phrase["values"]): void {
    const named = targets
      .filter((target) => target !== undefined)
      .map((target) => this.toTarget(target, effect.targetType));
    recordEffect(this.frame, effect, named, { program: this.name, ...values });
    const hosts = named.filter((target) => target.type === "host");
    if (effect.kinds.includes("network_write"))
      reportLeak(this.frame, { secrets: this.taint?.secrets }, hosts, this.name);
    if (effect.kinds.includes("secret")) this.taint = mergeTaint(this.taint, { secrets: [this.name] });
    if (effect.kinds.includes("network_read")) {
      this.taint = mergeTaint(this.taint, {
        downloads: hosts.length > 0 ? hosts.map((host) => host.value) : [this.name],
      });
    }
  }

  toTarget(target: Text | Target, type: Target["type"] = "name"): Target {
    if (typeof target === "object" && "resolved" in target) return target;
    const value = toValue(target);
    if (type === "path") return markOptionValue(toPathTarget(toAbsolutePath(this.frame, value)), value);
    const named = type === "host" ? parseHostTarget(value) : { type, value: value.text, resolved: value.known };
    // In `$NAME@example.org`, the part that is not known is outside the host name.
    if (!named.resolved && !value.isPlainToken)
      this.recordUnknown("shell:unknown.value", { value: /^[\w.-]+$/.test(named.value) ? value.text : named.value });
    return markOptionValue(named, value);
  }

  recordUnknown(key: string, values?: Phrase["values"]): void {
    this.frame.findings.recordUnknown(key, { program: this.name, ...values });
  }

  /** Adds `name` to the single unknown for `key`, which lists all such names. */
  recordUnknownName(key: string, name: string): void {
    this.frame.findings.recordUnknownName(key, name);
  }

  /** Marks the findings of `record` as depending on `condition`, if there is one. Their rating stays. */
  recordWithCondition(condition: Finding["condition"], record: () => void): void {
    this.frame.findings.recordWithCondition(condition, record);
  }

  /** Records that the command's text does not show all that it runs. */
  recordHiddenCode(): void {
    this.frame.findings.hidesCode = true;
  }

  /** Records that the script at `path` runs but is not analysed. */
  recordUnknownScript(path: Text): void {
    this.frame.findings.recordUnknown("shell:unknown.script", { path: this.resolve(path).text });
  }

  /** Throws an `AnalysisFailure` when `amount` exhausts the analysis budget. */
  consumeBudget(unit: WorkUnit, amount: number): void {
    this.frame.budget.consume(unit, amount);
  }

  /** Whether the program registry has a spec for `name`. */
  isKnownProgram(name: string): boolean {
    return this.frame.runners.isKnownProgram(name);
  }

  /** Calls `run`, and follows recursion on `key` one level deep, as other arguments may select other branches. */
  runUnlessRecursive(key: string, run: () => void): void {
    const { callStack } = this.frame;
    const entry = callStack.has(key) ? RECURSIVE_CALL : key;
    if (callStack.has(entry)) return;
    callStack.add(entry);
    run();
    callStack.delete(entry);
  }

  // Many programs fetch a URL that is passed instead of a path.
  override read(path: Text, options?: PathOptions): Value {
    return isNetworkUrl(toValue(path)) ? this.download(path) : super.read(path, options);
  }

  override use(path: Text, options?: PathOptions): void {
    if (isNetworkUrl(toValue(path))) this.download(path);
    else super.use(path, options);
  }

  override list(path: Text, options?: PathOptions): void {
    if (isNetworkUrl(toValue(path))) this.download(path);
    else super.list(path, options);
  }

  /** Asks the probes for a measurement. */
  requestProbe(request: ProbeRequest): void {
    if (!this.frame.executionHost) this.frame.evidence.requestProbe(request);
  }

  /** Fetches from a URL or host, and returns the content. */
  download(address: Text, wording?: Effect["wording"]): Value {
    const host = this.toTarget(address, "host");
    this.report(wording ? withWording(downloads, wording) : downloads, [host]);
    reportLeak(this.frame, { secrets: toValue(address).taint?.secrets }, [host], this.name);
    return createUnknownValue(toValue(address).text, { downloads: [host.value] });
  }

  /** Sends data, such as the result of `read`, to a URL or host. */
  upload(address: Text, ...data: (Text | undefined)[]): void {
    const host = this.toTarget(address, "host");
    const hasLeaked = reportLeak(this.frame, collectTaint(data), [host], this.name);
    if (!hasLeaked) recordEffect(this.frame, isLoopback(host) ? sendsLocally : uploads, [host], { program: this.name });
    this.taint = mergeTaint(this.taint, { downloads: [host.value] });
  }

  /** A variable's value. It is unknown unless this command set it or it is predictable, like `HOME`. */
  getVariable(name: string): Value {
    return getVariableValue(this.frame, name);
  }

  /** For `source` that runs as code: returns its text if readable, and reports it if downloaded, decoded or computed. */
  checkCode(source: Value, downloadMessages?: Pick<Effect, "wording" | "reason">): string | undefined {
    const hosts = source.taint?.downloads?.map((host) => parseHostTarget(createLiteral(host)));
    const readableCode = source.known || source.isPlainToken || source.template;
    if (hosts) recordEffect(this.frame, { ...runsDownload, ...downloadMessages }, hosts, { program: this.name });
    else if (!readableCode || source.taint?.decoded) this.report(runsHiddenCode);
    const isComputed = !source.known && !source.isPlainToken;
    if (hosts || isComputed || source.taint?.decoded) this.recordHiddenCode();
    if (isComputed) this.recordUnknown("shell:unknown.code");
    return readableCode ? source.text : undefined;
  }

  /** Reports that the file at `path` runs as code, and returns its text if available. */
  loadScript(path: Text): string | undefined {
    const value = toValue(path);
    if (STDIN.test(value.text)) return this.checkCode(this.stdin ?? createUnknownValue("stdin"));
    const written = this.getWrittenContent(value);
    if (written && (value.content || written.taint?.downloads || written.taint?.decoded))
      return this.checkCode(written);
    this.report(runsScript, [value]);
    const hosts = this.findArchiveHosts(value)?.map((host) => parseHostTarget(createLiteral(host)));
    if (hosts) recordEffect(this.frame, { ...runsDownload, risk: "high" }, hosts, { program: this.name });
    const text = this.getFileText(value);
    if (text === undefined) this.recordUnknownScript(value);
    return text;
  }

  /** Runs another program. What it prints is printed here too, and returned. */
  run(argv: readonly Text[], options?: RunOptions): Value {
    if (argv.length === 0) return createLiteral("");
    return this.forwardOutput(this.frame.runners.execArgv(this.createInnerFrame(options), argv.map(toValue)));
  }

  /** Runs text in a new POSIX shell. */
  runShell(source: Text, options?: RunOptions): Value {
    const value = toValue(source);
    const executionHost = options?.executionHost;
    const context = executionHost ? new Context({ ...this.frame, executionHost }, this.name) : this;
    const text = context.checkCode(value);
    // Text with unknown parts still shows some of what it runs.
    const partialText =
      text === undefined && /^[\w./-]+ /.test(value.text) && !value.taint?.downloads ? value.text : undefined;
    const readableCode = text ?? partialText;
    if (readableCode === undefined) return this.forwardOutput(createUnknownValue(`$(${this.name})`, this.taint));
    const frame = this.createInnerFrame({ windows: false, dialect: "sh", ...options });
    // In such text, `{}` is what remains of a file selection.
    if (partialText?.includes("{}") && !frame.scope.get(PLACEHOLDER)[0]?.elements.length)
      frame.scope.set(PLACEHOLDER, { elements: [createLiteral("{}"), createUnknownValue("{}")] });
    return this.forwardOutput(this.frame.runners.runShell(frame, readableCode));
  }

  /** A context for something that this program starts, such as a cmdlet or a piece of inline code. */
  createChildContext(name: string, options?: RunOptions): Context {
    return new Context(this.createInnerFrame(options), name);
  }

  /** Records a step that does not go through `run`, such as a cmdlet. */
  recordStep(argv: readonly Text[], knownProgram: boolean): void {
    const { findings, assignments, redirections, origin, executionHost } = this.frame;
    const [cwd, alternativeCwd] = getWorkingDirectories(this.frame);
    findings.steps.push({
      argv: argv.map((word) => (typeof word === "string" ? word : word.known ? word.text : null)),
      assignments,
      redirections,
      cwd: cwd?.known && !alternativeCwd && !executionHost ? toDisplayPath(cwd.text) : null,
      origin,
      knownProgram,
    });
  }

  /** The hosts of a downloaded archive that this command has unpacked into a directory above the path. */
  private findArchiveHosts(path: Value): readonly string[] | undefined {
    const directories = ["..", "../..", "../../.."].map((ancestor) => ({ ...path, text: `${path.text}/${ancestor}` }));
    return collectTaint(directories.map((directory) => this.getWrittenContent(directory)))?.downloads;
  }

  private forwardOutput(output: Value): Value {
    this.print(output);
    this.taint = mergeTaint(this.taint, output.taint);
    return output;
  }

  private createInnerFrame(options: RunOptions = {}): Frame {
    const { cwd, env = [], parameters, stdin, executionHost, origin = "inner" } = options;
    const frame = createChildFrame(this.frame, {
      scope: new Scope(executionHost ? undefined : this.frame.scope, !this.frame.windows),
      stdin: stdin === undefined ? this.stdin : (stdin ?? undefined),
      root: options.root ?? (executionHost ? false : this.frame.root),
      executionHost: executionHost ?? this.frame.executionHost,
      windows: options.windows ?? this.frame.windows,
      isScheduled: options.isScheduled ?? this.frame.isScheduled,
      dialect: options.dialect ?? this.frame.dialect,
      origin,
      locals: undefined,
      pipelineStart: undefined,
      traps: undefined,
    });
    if (cwd !== undefined) frame.scope.set(CWD, createScalarBinding(toAbsolutePath(frame, toValue(cwd))));
    if (parameters) {
      frame.scope.set("0", createScalarBinding(parameters[0] ?? createLiteral("sh")));
      frame.scope.set("@", { elements: parameters.slice(1) });
    }
    const assignments = [...frame.assignments];
    for (const [name, text] of env) {
      const value = toValue(text);
      checkVariable(new Context(createChildFrame(frame), this.name), name, value);
      frame.scope.set(name, createScalarBinding(value, true));
      assignments.push({ name, value: value.known ? value.text : null });
    }
    return { ...frame, assignments };
  }
}
