import type { HereDoc, Redirect, Redirection } from "unbash";
import type { Step } from "../../model/facts.ts";
import { createLiteral, createUnknownValue, joinValues, sliceValue, type Value } from "../../model/value.ts";
import { checkEmptiedInput } from "../../paths/losses.ts";
import type { PathOptions } from "../../paths/rate.ts";
import { getBaseName } from "../../paths/resolve.ts";
import { Context } from "../../runtime/context.ts";
import type { Frame } from "../../runtime/frame.ts";
import { createScalarBinding, INHERITED } from "../../runtime/scope.ts";
import { reportShownCredentials } from "../../runtime/show-output.ts";
import { type Expansion, expandQuoted, expandString, expandWords } from "./expand.ts";

/** The target of a file descriptor. `out` is the command's standard output, which is returned to the caller. */
type Channel =
  | { type: "out" | "terminal" | "closed" }
  | { type: "data"; content: Value }
  | { type: "file"; path: Value; append: boolean; wording?: PathOptions["wording"] }
  | { type: "socket"; host: Value }
  | { type: "process"; run: (input: Value) => Value }
  /** zsh's multios: a descriptor that is redirected again keeps its earlier channels too. */
  | { type: "multiple"; channels: readonly Channel[] };

const SOCKET = /^\/dev\/(?:tcp|udp)\//;

function expandHereDocument(expansion: Expansion, { body, delimiter, operator }: HereDoc): Value {
  const unescaped = delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])|\\\n/g, "$1");
  const content = body.parts && !delimiter?.quoted ? expandQuoted(expansion, body.parts) : createLiteral(unescaped);
  return operator === "<<-" ? { ...content, text: content.text.replace(/^\t+/gm, "") } : content;
}

/** Whether the target of `>&` or `<&` is a variable, which usually holds a descriptor's number. */
function mayBeDescriptor(operator: string, { known, text }: Value): boolean {
  return operator.endsWith("&") && !known && /^\$(?:\w+|\{[^{}]+\})$/.test(text);
}

function flattenChannel(channel: Channel): readonly Channel[] {
  return channel.type === "multiple" ? channel.channels : [channel];
}

class DescriptorTable {
  readonly redirections: Step["redirections"][number][] = [];
  readonly channels = new Map<string, Channel>();
  /** Channels opened for writing, which truncates a file even if nothing is written. */
  readonly openedChannels: Channel[] = [];
  private readonly context: Context;
  private readonly expansion: Expansion;
  private readonly program: Value | undefined;

  constructor(expansion: Expansion, nodes: readonly Redirection[], program: Value | undefined) {
    const { dialect, pipe, stdin } = expansion.frame;
    this.expansion = expansion;
    this.program = program;
    this.context = new Context(expansion.frame, dialect === "zsh" ? "zsh" : "bash");
    // In zsh a pipe counts as the first redirection.
    if (dialect !== "zsh" || pipe?.redirects !== nodes) return;
    if (pipe.isInput && stdin) this.channels.set("0", { type: "data", content: stdin });
    if (pipe.isOutput) this.channels.set("1", { type: "out" });
  }

  private connect(descriptor: string, channel: Channel): void {
    const previousChannel = this.context.frame.dialect === "zsh" ? this.channels.get(descriptor) : undefined;
    if (!previousChannel) this.channels.set(descriptor, channel);
    else if (previousChannel.type === "data" && channel.type === "data") {
      this.channels.set(descriptor, { type: "data", content: joinValues([previousChannel.content, channel.content]) });
    } else {
      const channels = [...new Set([...flattenChannel(previousChannel), ...flattenChannel(channel)])];
      this.context.frame.budget.consume("words", channels.length);
      this.channels.set(descriptor, { type: "multiple", channels });
    }
  }

  get(descriptor: string): Channel {
    const channel = this.channels.get(descriptor);
    if (channel) return channel;
    const persistentSocket = this.context.frame.scope.get(` fd${descriptor}`)[0]?.elements[0];
    if (persistentSocket) return { type: "socket", host: persistentSocket };
    return { type: descriptor === "1" ? "out" : "terminal" };
  }

  add(node: Redirection): void {
    const isInput = node.operator.startsWith("<");
    const { descriptor: explicitDescriptor } = node;
    const descriptor = explicitDescriptor
      ? String(explicitDescriptor.type === "FileDescriptor" ? explicitDescriptor.value : explicitDescriptor.name)
      : isInput
        ? "0"
        : "1";
    if (node.type === "Redirect") {
      this.addFile(node, descriptor);
      return;
    }
    const text = node.type === "HereDoc" ? expandHereDocument(this.expansion, node) : undefined;
    const word =
      node.type === "HereString" && node.target ? expandString(this.expansion, node.target) : createLiteral("");
    const content = text ?? { ...word, ...joinValues([word, "\n"]) };
    this.connect(descriptor, { type: "data", content });
    this.redirections.push({ operator: node.operator, target: content.known ? content.text : null });
  }

  private addFile({ operator, target, descriptor: explicitDescriptor }: Redirect, descriptor: string): void {
    const sourceOperator = explicitDescriptor ? descriptor + operator : operator;
    const [part] = target?.parts ?? [];
    if (part?.type === "ProcessSubstitution" && part.operator === ">") {
      this.openOutput({ type: "process", run: (input) => this.expansion.runSubstitution(part, input) }, [descriptor]);
      this.redirections.push({ operator, target: null });
      return;
    }
    for (const path of target ? expandWords(this.expansion, [target]) : []) {
      const isDuplication = operator.endsWith("&") && /^(?:\d+-?|-)$/.test(path.text);
      const resolvedPath = isDuplication ? path : this.context.resolve(path);
      this.redirections.push({ operator: sourceOperator, target: resolvedPath.known ? resolvedPath.text : null });
      const includesStderr = operator.startsWith("&") || operator === ">&";
      if (isDuplication && path.text === "-") this.channels.set(descriptor, { type: "closed" });
      else if (isDuplication) this.duplicate(path.text, descriptor, operator);
      else if (SOCKET.test(resolvedPath.text)) this.openSocket(resolvedPath, operator, descriptor);
      else if (operator === "<&" && mayBeDescriptor(operator, path))
        this.connect(descriptor, { type: "data", content: createUnknownValue(path.text) });
      else if (operator === "<" || operator === "<&") this.openInput(path, descriptor);
      else
        this.openOutput(
          this.createOutputChannel(path, resolvedPath, operator),
          includesStderr ? ["1", "2"] : [descriptor],
        );
      if (operator === "<>" && descriptor === "0" && !SOCKET.test(resolvedPath.text)) this.openInput(path, descriptor);
    }
  }

  private duplicate(source: string, descriptor: string, operator: string): void {
    const { redirections, scope } = this.context.frame;
    const isOpened =
      !/^[3-9]$/.test(source) ||
      this.channels.has(source) ||
      scope.get(` opened${source}`)[0] !== INHERITED ||
      redirections.some((redirection) => redirection.operator.startsWith(source));
    // A descriptor that the command has not opened may be any file.
    if (!isOpened && operator === ">&") this.context.recordUnknown("shell:unknown.path", { path: `>&${source}` });
    this.connect(descriptor, this.get(source));
  }

  private openInput(path: Value, descriptor: string): void {
    // An unknown program may or may not show its input.
    const isUnknownProgram = this.program?.known && !this.context.isKnownProgram(getBaseName(this.program.text));
    const content = this.context.read(
      path.text === "-" ? "./-" : path,
      isUnknownProgram ? { wording: "passesSecret" } : undefined,
    );
    this.connect(descriptor, { type: "data", content });
  }

  private openSocket(path: Value, operator: string, descriptor: string): void {
    const channel: Channel = { type: "socket", host: sliceValue(path, "/dev/tcp/".length) };
    if (operator.startsWith("<")) this.context.download(channel.host, "connects");
    if (operator.startsWith("<")) this.channels.set(descriptor, channel);
    else this.openOutput(channel, [descriptor]);
  }

  private createOutputChannel(path: Value, { text }: Value, operator: string): Channel {
    if (text === "/dev/null") return { type: "closed" };
    if (text === "/dev/stdout") return this.get("1");
    if (/^\/dev\/(?:stderr|tty|fd\/\d+)$/.test(text)) return { type: "terminal" };
    return {
      type: "file",
      path: path.text === "-" ? createLiteral("./-") : path,
      append: /^&?>>$|^<>$/.test(operator),
      wording: operator === "<>" ? "opensReadWrite" : mayBeDescriptor(operator, path) ? "writesDescriptor" : undefined,
    };
  }

  private openOutput(channel: Channel, descriptors: readonly string[]): void {
    this.openedChannels.push(channel);
    for (const descriptor of descriptors) this.connect(descriptor, channel);
  }

  readInput(): Value | undefined {
    const channel = this.get("0");
    if (channel.type === "socket") return this.context.download(channel.host);
    return channel.type === "data" ? channel.content : this.context.stdin;
  }

  /** Writes `content` to `channel`, and returns the part that reaches standard output. */
  writeToChannel(channel: Channel, content: Value): Value {
    const { context } = this;
    if (channel.type === "out") return content;
    if (channel.type === "multiple")
      return joinValues(channel.channels.map((member) => this.writeToChannel(member, content)));
    if (channel.type === "process") return channel.run(content);
    if (channel.type === "socket") context.upload(channel.host, content);
    if (channel.type === "terminal") reportShownCredentials(context.frame, content);
    if (channel.type === "file")
      context[channel.append ? "append" : "overwrite"](channel.path, content, { wording: channel.wording });
    return createLiteral("");
  }
}

/** Runs `body`, the command `argv`, with the redirections `nodes`. After a bare `exec`, sockets stay open. */
export function runWithRedirections(
  expansion: Expansion,
  nodes: readonly Redirection[],
  body: (frame: Frame) => Value,
  argv: readonly Value[] = [],
): Value {
  const { frame } = expansion;
  if (nodes.length === 0 && frame.scope.get(" fd1")[0] === INHERITED && frame.scope.get(" fd0")[0] === INHERITED) {
    return body(frame);
  }
  const descriptors = new DescriptorTable(expansion, nodes, argv[0]);
  const initialReadCount = frame.files.readCount;
  for (const node of nodes) descriptors.add(node);
  const readsInput = nodes.some(({ operator }) => operator === "<");
  const firstReadIndex = frame.pipelineStart ?? (readsInput ? initialReadCount : frame.files.readCount);
  const redirections = [...frame.redirections, ...descriptors.redirections];
  frame.budget.consume("words", redirections.length);
  const output = body({ ...frame, redirections, pipelineStart: undefined, stdin: descriptors.readInput() });
  for (const channel of descriptors.openedChannels) {
    if (channel.type === "file" && !channel.append) checkEmptiedInput(frame, channel.path, firstReadIndex);
  }
  const stdoutChannel = descriptors.get("1");
  const receivers = new Set(flattenChannel(stdoutChannel));
  for (const channel of descriptors.openedChannels)
    if (!receivers.has(channel)) descriptors.writeToChannel(channel, createUnknownValue("stderr"));
  const keepsDescriptors = argv.length === 1 && argv[0]?.text === "exec";
  for (const [descriptor, channel] of keepsDescriptors ? descriptors.channels : []) {
    frame.scope.set(` opened${descriptor}`, { elements: [] });
    frame.scope.set(` fd${descriptor}`, channel.type === "socket" ? createScalarBinding(channel.host) : INHERITED);
  }
  return descriptors.writeToChannel(stdoutChannel, output);
}
