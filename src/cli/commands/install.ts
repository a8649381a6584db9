import { resolve } from "node:path";
import { getCodexHome } from "../../settings/settings.ts";
import { getHookCommand } from "../hook/hook-files.ts";
import { getHookStatus } from "../hook/hook-status.ts";
import { InstallTransaction } from "../hook/install-transaction.ts";
import { defineCommand, type OptionValues } from "../support/define-command.ts";
import { readLines } from "../support/streams.ts";

const USAGE = `Usage: preflight install [--trust | --no-trust] [--codex PATH]

Adds a hook to stock Codex that shows the risk report before each approval prompt.
Your other hooks and settings stay as they are, and "preflight uninstall" takes it back.

  -y, --trust     trust the hook without being asked
  --no-trust      leave that for /hooks in Codex
  --codex PATH    the Codex to check the hook with (default: the one in this package)
`;

const OPTIONS = {
  trust: { type: "boolean", short: "y" },
  "no-trust": { type: "boolean" },
  codex: { type: "string" },
} as const;

async function askToTrust(): Promise<boolean> {
  console.log(
    `Codex runs a hook only once you trust it. It would run this, outside the sandbox:\n  ${getHookCommand()}`,
  );
  process.stdout.write("Trust it? [y/N] ");
  let answer = "";
  for await (answer of readLines(process.stdin)) break;
  if (!process.stdin.isTTY) console.log();
  return /^y(es)?$/i.test(answer.trim());
}

async function runInstall(values: OptionValues<typeof OPTIONS>): Promise<number> {
  if (values.trust && values["no-trust"]) throw new Error("give --trust or --no-trust, not both");
  const home = getCodexHome();
  const codex = values.codex?.includes("/") ? resolve(values.codex) : values.codex;
  await using transaction = new InstallTransaction(home);
  const document = await transaction.addHook();
  const { hook, problems } = await getHookStatus(home, codex);
  if (!hook) {
    const cause = problems.join("; ") || "hooks are turned off by the `hooks` feature or by managed requirements";
    throw new Error(`Codex doesn't load the hook: ${cause}\nFix that, then run "preflight install" again.`);
  }
  const wasTrusted = hook.trustStatus === "trusted";
  const grantsTrust = !wasTrusted && !values["no-trust"] && (values.trust || (await askToTrust()));
  if (grantsTrust) await transaction.trustHook(hook.key, hook.currentHash);
  transaction.commit();

  const isNew = document.text !== document.originalText;
  console.log(isNew ? `Added the report hook to ${document.path}.` : `The report hook is in ${document.path} already.`);
  if (!wasTrusted && !grantsTrust) {
    console.log('It is not trusted, so it won\'t run yet. Use /hooks in Codex, or "preflight install --trust".');
    return 0;
  }
  console.log(
    hook.enabled
      ? "It is trusted. New Codex sessions show a report before each approval prompt."
      : "It is trusted, but turned off. Turn it on with /hooks in Codex.",
  );
  return 0;
}

export const run = defineCommand({ usage: USAGE, options: OPTIONS }, runInstall);
