import { replacePlaceholder } from "../../languages/shell/fields.ts";
import { createLiteral, type Value } from "../../model/value.ts";
import { Context } from "../../runtime/context.ts";
import { createChildFrame, type RunOptions } from "../../runtime/frame.ts";
import { PLACEHOLDER, Scope } from "../../runtime/scope.ts";

interface ItemOptions extends RunOptions {
  /** The program quotes `item` before it inserts it into shell source. */
  quotesItem?: boolean;
}

/** Whether `argv[index]` is the source that a shell takes with `-c`. */
export function isShellSource(argv: readonly Value[], index: number): boolean {
  return /^-[a-z]{0,8}c[a-z]{0,8}$/.test(argv[index - 1]?.text ?? "") && argv.some(({ text }) => text.endsWith("sh"));
}

/** Runs `argv` with `item` substituted for `marker`. In shell source, substitution is deferred until evaluation. */
export function runForItem(
  context: Context,
  argv: readonly Value[],
  marker: string,
  item: Value,
  { quotesItem, ...options }: ItemOptions = {},
): void {
  const scope = new Scope(context.frame.scope);
  if (argv.some((word, index) => word.text.includes(marker) && isShellSource(argv, index))) {
    scope.set(PLACEHOLDER, { elements: [createLiteral(marker), item] });
    if (!item.known && !item.isPlainToken && !quotesItem) context.recordUnknown("shell:unknown.insertedName");
  }
  const substitutedArgv = argv.map((word, index) =>
    !item.known && isShellSource(argv, index) ? word : replacePlaceholder(word, marker, item),
  );
  const isMalformed = context.frame.isMalformed || item.selection?.isMalformed;
  context.print(
    new Context(createChildFrame(context.frame, { scope, isRepeated: true, isMalformed }), context.name).run(
      substitutedArgv,
      {
        stdin: null,
        ...options,
      },
    ),
  );
}
