import { Command } from "commander";
import { type BroadcastResult, broadcastRequest } from "../../predicates/grants/client.ts";
import type { GrantListing } from "../../predicates/grants/listing.ts";
import { describeListing } from "../../predicates/text/describe.ts";
import { createTranslator } from "../../predicates/text/terms.ts";
import { toPrintableJson } from "../../report/index.ts";
import { getCodexHome } from "../../settings/settings.ts";
import { getUserLocale } from "../support/user-locale.ts";

function formatListings(grants: GrantListing[], locale: string): string {
  const translate = createTranslator(locale);
  const entries = grants.map((grant) => {
    const owner = translate("listing.owner", { thread: grant.thread_id, pid: grant.pid });
    return `${describeListing(grant, locale)}\n  ${owner}`;
  });
  return entries.join("\n\n") || translate("listing.none");
}

function formatRevocations(grants: GrantListing[], locale: string): string {
  const translate = createTranslator(locale);
  return grants.map(({ id }) => translate("revoked", { id })).join("\n") || translate("listing.none");
}

function printReplies(
  { grants, failures }: BroadcastResult,
  asJson: boolean,
  formatGrants: typeof formatListings,
): number {
  const locale = getUserLocale();
  if (asJson) console.log(toPrintableJson(grants, 2));
  else if (grants.length > 0 || failures.length === 0) console.log(formatGrants(grants, locale));
  for (const failure of failures) console.error(createTranslator(locale)("unreachable", failure));
  return failures.length > 0 ? 2 : 0;
}

export async function run(args: string[]): Promise<number> {
  let exitCode = 0;
  const program = new Command("preflight predicates")
    .description("List and revoke the approval predicates of every running Codex that uses this CODEX_HOME.")
    .option("--json", "print the predicates as a JSON array")
    .configureHelp({ showGlobalOptions: true })
    .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2))
    .action(listGrants);

  async function listGrants(): Promise<void> {
    exitCode = printReplies(await broadcastRequest(getCodexHome(), "list"), program.opts().json, formatListings);
  }

  async function revokeGrants(id: string | undefined, { all }: { all?: boolean }): Promise<void> {
    if ((id === undefined) === !all) throw new Error("revoke takes either the id of a predicate or --all");
    if (id !== undefined && !/^\w{1,32}$/.test(id))
      throw new Error(`${toPrintableJson(id)} is not the id of a predicate`);
    const replies = await broadcastRequest(getCodexHome(), `revoke ${id ?? "all"}`);
    if (id !== undefined && replies.grants.length + replies.failures.length === 0) {
      console.error(createTranslator(getUserLocale())("not_found", { id }));
      exitCode = 1;
    } else {
      exitCode = printReplies(replies, program.opts().json, formatRevocations);
    }
  }

  program
    .command("list")
    .description("show code, limits, time left and vetting results (the default)")
    .action(listGrants);
  program
    .command("revoke [id]")
    .description("end one predicate at once")
    .option("--all", "end every predicate")
    .action(revokeGrants);
  const loadFileCommands = () => import("../support/predicate-files.ts");
  program
    .command("suggest <command...>")
    .usage("-- COMMAND")
    .description("print a predicate file for commands like this one, which is never run")
    .action(async (words: string[]) => {
      exitCode = await (await loadFileCommands()).printSuggestion(words, getUserLocale());
    });
  program
    .command("check <file> <command...>")
    .usage("FILE -- COMMAND")
    .description("explain whether a predicate file approves a command, which is never run")
    .action(async (file: string, words: string[]) => {
      exitCode = await (await loadFileCommands()).printCheck(file, words, getUserLocale());
    });
  await program.parseAsync(args, { from: "user" });
  return exitCode;
}
