import { posix } from "node:path";
import { collectTaint, createLiteral, createUnknownValue, joinValues, type Value } from "../../model/value.ts";
import type { ExecutionHost } from "../../runtime/frame.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { ProgramTable } from "../../spec/spec.ts";
import { toRemoteHost } from "./remote.ts";
import { isShellSource, runForItem } from "./run-for-item.ts";

const MAX_ITEM_COUNT = 64;
const REPLACEMENT = /\{\d*(\.|\/|\/\/|\/\.)?\}/g;

function splitItems(invocation: ProgramInvocation, input: Value | undefined, byLine: boolean): Value[] {
  if (!input) return [createUnknownValue("$(stdin)")];
  if (input.selection || input.isPlainToken) return [{ ...input, text: input.text.trim() }];
  const isSplittable = input.known && !/["'\\]/.test(input.text) && !invocation.hasOption("-d -0");
  const texts = isSplittable ? input.text.split(byLine ? "\n" : /[ \t\n]+/).filter(Boolean) : [];
  if (texts.length > 0 && (texts.length <= MAX_ITEM_COUNT || !byLine)) return texts.map((text) => ({ ...input, text }));
  return [createUnknownValue(input.text.startsWith("$(") ? input.text.slice(0, 80) : "$(xargs)", input.taint)];
}

function analyseXargs(invocation: ProgramInvocation): void {
  const argv = invocation.operands.length > 0 ? invocation.operands : [createLiteral("echo")];
  const source = invocation.getOptionValue("-a");
  const marker = invocation.getOptionValue("-I -J -i")?.text || (invocation.hasOption("-i") ? "{}" : undefined);
  const items = splitItems(invocation, source ? invocation.read(source) : invocation.stdin, marker !== undefined);
  if (marker !== undefined) for (const item of items) runForItem(invocation, argv, marker, item);
  else if (invocation.getOptionValue("-n")?.text === "1")
    for (const item of items) invocation.run([...argv, item], { stdin: null });
  // In `sh -c SOURCE`, the first of the selected files is `$0` and the others are `$@`.
  else if (items[0]?.selection && isShellSource(argv, argv.length - 1))
    invocation.run([...argv, ...items, ...items], { stdin: null });
  else invocation.run([...argv, ...items], { stdin: null });
}

/** The text of `{.}`, `{/}`, `{//}` or `{/.}` for a known `item` that needs no quoting. */
function applyModifier({ text, known }: Value, modifier: string): string | undefined {
  if (!known || !modifier || !/^[\w./*-]+$/.test(text)) return undefined;
  if (modifier === "//") return posix.dirname(text);
  const path = modifier.startsWith("/") ? posix.basename(text) : text;
  return modifier.endsWith(".") ? path.replace(/\.[^./]*$/, "") : path;
}

/** The hosts of `-S`. `undefined` is this machine, which `:` or an unknown login may stand for. */
function listExecutionHosts(invocation: ProgramInvocation): (ExecutionHost | undefined)[] {
  const logins = invocation
    .getOptionValues("-S")
    .flatMap((list) => list.text.split(",").map((text) => ({ ...list, text })));
  if (logins.length === 0) return [undefined];
  // A login may name its own ssh command.
  invocation.recordUnknown("shell:unknown.option", { option: "-S" });
  return logins.map((login) =>
    login.known && /^\w[\w.@-]*$/.test(login.text) && login.text !== "localhost" ? toRemoteHost(login) : undefined,
  );
}

function analyseParallel(invocation: ProgramInvocation): void {
  const end = invocation.operands.findIndex(({ text }) => /^::::?\+?$/.test(text));
  const command = end < 0 ? invocation.operands : invocation.operands.slice(0, end);
  const sourceOperands = invocation.operands.slice(command.length).filter(({ text }) => !text.startsWith(":::"));
  const fromFiles = invocation.operands[end]?.text.startsWith("::::");
  const input = fromFiles ? joinValues(sourceOperands.map((path) => invocation.read(path))) : invocation.stdin;
  const inputItems = end < 0 || fromFiles ? splitItems(invocation, input, true) : sourceOperands;
  const items =
    inputItems.length > MAX_ITEM_COUNT ? [createUnknownValue("$(parallel)", collectTaint(inputItems))] : inputItems;
  const marker = invocation.getOptionValue("-I")?.text ?? "{}";
  const hosts = listExecutionHosts(invocation);
  const line = joinValues(command.length > 0 ? command : [""], " ");
  const runJob = (item: Value): void => {
    if (command.length === 0) for (const executionHost of hosts) invocation.runShell(item, { executionHost });
    else if (invocation.hasOption("--pipe"))
      for (const executionHost of hosts) invocation.runShell(line, { executionHost });
    else {
      const hasMarker = line.text.includes(marker) || line.text.search(REPLACEMENT) >= 0;
      const text = line.text.replace(REPLACEMENT, (_, modifier = "") => applyModifier(item, modifier) ?? marker);
      const template = hasMarker ? text : `${text} ${marker}`;
      const isPlainWord = item.known && !item.taint && /^[\w./-]+$/.test(item.text);
      const script = { ...line, text: isPlainWord ? template.replaceAll(marker, item.text) : template };
      const quotedItem = { ...item, known: false, isPlainToken: item.known || item.isPlainToken };
      const argv = [createLiteral("sh"), createLiteral("-c"), script];
      for (const executionHost of hosts)
        runForItem(invocation, argv, marker, quotedItem, { quotesItem: true, executionHost });
    }
  };
  // Each job runs on one host, unless an option such as `--onall` is passed.
  const selectsHost =
    new Set(hosts.map((host) => host?.name)).size > 1 && invocation.parsed.unknownOptions.length === 0;
  invocation.recordWithCondition(selectsHost ? "hostSelected" : undefined, () => {
    for (const item of items) runJob(item);
  });
}

export const xargsPrograms: ProgramTable = {
  "xargs gxargs": {
    options: `-0|--null -r|--no-run-if-empty -t|--verbose -p|--interactive -x|--exit -o -n|--max-args= -P|--max-procs= -L= -l|--max-lines=?
      -s|--max-chars= -d|--delimiter= -E= -e|--eof=? -I= -J= -R= -S= -i|--replace=? -a|--arg-file= --show-limits`,
    stopAtOperand: true,
    effects: analyseXargs,
  },
  parallel: {
    options: `-0|--null -k|--keep-order -[mXuvrt] -j|--jobs|-P= -n|--max-args= -N= -L= -I= -S|--sshlogin= --colsep= --pipe --block= --bar --eta --progress
      --gnu --tag --halt= --line-buffer --will-cite --no-notice --xargs --timeout= --delay= --joblog=overwrite --dry-run`,
    stopAtOperand: true,
    dryRun: "--dry-run",
    effects: analyseParallel,
  },
};
