import { join } from "shlex";
import { resolveRealPath } from "../../predicates/ceiling/paths.ts";
import { toPortableCeiling } from "../../predicates/file.ts";
import { createPredicateService, loadPredicateFile, type PredicateService } from "../../predicates/index.ts";
import type { CommandRequest } from "../../predicates/service.ts";
import { createTranslator } from "../../predicates/text/terms.ts";
import { gatherFacts } from "../../report/assess.ts";
import { createCommandContext } from "../../report/command-context.ts";
import { toPrintableJson } from "../../report/index.ts";
import { getCodexHome, loadSettings } from "../../settings/settings.ts";

/** Analyses `words` as an unsandboxed command in the current directory, and passes it to `callback`. Runs nothing. */
async function withCommandRequest(
  words: string[],
  locale: string,
  callback: (service: PredicateService, request: CommandRequest) => Promise<number>,
): Promise<number> {
  const settings = loadSettings();
  const action = { type: "command", command: words.length > 1 ? join(words) : words.join(""), shell: "bash" } as const;
  const context = createCommandContext(action);
  const facts = await gatherFacts(context, settings.probes);
  const { surroundings } = context;
  const service = createPredicateService({
    codexHome: getCodexHome(),
    ttlSeconds: settings.predicate_ttl_seconds,
    hasChannel: false,
  });
  try {
    return await callback(service, { threadId: "", action, surroundings, facts, sandbox: "outside", locale });
  } finally {
    service.close();
  }
}

/** Prints the first derived predicate for the command `words`, as a file that another clone can load. */
export function printSuggestion(words: string[], locale: string): Promise<number> {
  return withCommandRequest(words, locale, async (service, request) => {
    const [suggestion] = (await service.suggest(request, async () => "", 0)).suggestions;
    if (!suggestion) {
      console.error(createTranslator(locale)("no_suggestion"));
      return 1;
    }
    const { explanation, code, ceiling, ttl_seconds } = suggestion;
    const portableCeiling = toPortableCeiling(ceiling, resolveRealPath(request.surroundings.workspace));
    console.log(toPrintableJson({ explanation, code, ceiling: portableCeiling, ttl_seconds }, 2));
    return 0;
  });
}

/** Prints which predicates of `file` approve the command `words`, or the limit at which each fails. */
export function printCheck(file: string, words: string[], locale: string): Promise<number> {
  return withCommandRequest(words, locale, async (service, request) => {
    for (const predicate of loadPredicateFile(file)) service.grant(request.threadId, predicate, "person");
    const grants = await service.match(request, "person");
    const lines =
      grants?.map((grant) => service.describeGrant(grant, "used", locale)) ?? (await service.describeMisses(request));
    console.log(lines.join("\n"));
    return grants ? 0 : 1;
  });
}
