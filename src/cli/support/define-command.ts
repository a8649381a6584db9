import { type ParseArgsOptionsConfig, parseArgs } from "node:util";

/** What each file in commands/ exports as `run`. It resolves to the exit code. */
export type CommandRunner = (args: string[]) => Promise<number>;

export type OptionValues<Options extends ParseArgsOptionsConfig> = ReturnType<
  typeof parseArgs<{ options: Options }>
>["values"];

interface CommandSyntax<Options> {
  usage: string;
  options: Options;
  allowPositionals?: boolean;
}

const HELP_OPTION = { help: { type: "boolean", short: "h" } } as const;

export function printUsage(usage: string): number {
  process.stdout.write(usage);
  return 0;
}

/** Parses the arguments strictly, answers `--help` with `usage`, and otherwise calls `handler`. */
export function defineCommand<Options extends ParseArgsOptionsConfig>(
  { usage, options, allowPositionals = false }: CommandSyntax<Options>,
  handler: (values: OptionValues<Options>, positionals: string[]) => Promise<number>,
): CommandRunner {
  const allOptions: ParseArgsOptionsConfig = { ...HELP_OPTION, ...options };
  return async (args) => {
    const { values, positionals } = parseArgs({ args, options: allOptions, allowPositionals });
    return values.help ? printUsage(usage) : handler(values as OptionValues<Options>, positionals);
  };
}
