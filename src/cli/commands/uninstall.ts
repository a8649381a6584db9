import { existsSync } from "node:fs";
import { getCodexHome } from "../../settings/settings.ts";
import { HookFiles, lockHookFiles } from "../hook/hook-files.ts";
import { InstallManifest, saveDocument } from "../hook/install-manifest.ts";
import { defineCommand } from "../support/define-command.ts";

const USAGE = `Usage: preflight uninstall

Removes the report hook from stock Codex, and the trust given to it. Nothing else changes.
`;

async function runUninstall(): Promise<number> {
  const home = getCodexHome();
  using _lock = existsSync(home) ? await lockHookFiles(home) : undefined;
  const manifest = new InstallManifest(home);
  const files = new HookFiles(home);
  const hookDocument = files.findHookDocument();
  files.removeHook();
  for (const document of [files.hooks, files.config]) {
    const restored = manifest.restoreOriginal(document);
    if (restored && document.isEquivalentTo(restored.text)) document.text = restored.text;
    saveDocument(document);
  }
  manifest.discard();
  console.log(
    hookDocument ? `Removed the report hook from ${hookDocument.path}.` : `There is no report hook in ${home}.`,
  );
  return 0;
}

export const run = defineCommand({ usage: USAGE, options: {} }, runUninstall);
