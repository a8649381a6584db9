import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { buildRelease } from "../../patching/build-release.ts";
import { compareProtocols } from "../../patching/compare-protocol.ts";
import { Release } from "../../patching/release.ts";
import { applySeries } from "../../patching/series.ts";
import { packageRoot } from "../../platform/package-root.ts";
import { writeAtomically } from "../../platform/write-atomically.ts";
import { defineCommand, type OptionValues } from "../support/define-command.ts";
import { parseChoice } from "../support/options.ts";

const USAGE = `Usage: preflight patch [check | build | refresh] [RELEASE] [--out DIR] [--patches DIR]

RELEASE is a version or tag of @openai/codex, which npm installs, or the folder of
an installed copy. The default is the pinned release.

  check     apply the series to a copy, and name what moved in the protocol (default)
  build     check, then build the patched Codex in the new or empty folder --out
  refresh   check, then rewrite the patches against this release

  --patches DIR   another series than this package's

Exits with 0 if the release is supported, 1 if not, and 2 if it could not be checked.
`;

const OPERATIONS = ["check", "build", "refresh"] as const;
const OPTIONS = { out: { type: "string" }, patches: { type: "string" } } as const;

/** Prints the protocol changes, and returns the required features that `release` lacks. */
function checkProtocol(release: Release): string[] {
  const pinned = Release.getPinned();
  const changes = compareProtocols(pinned.generateProtocolSchema(), release.generateProtocolSchema());
  console.log(
    `Protocol, against ${pinned.version}: ${changes.length === 0 ? "nothing that the gate uses has moved." : ""}`.trim(),
  );
  for (const { change, part } of changes) console.log(`  ${change.padEnd(8)} ${part}`);
  const missingFeatures = changes.filter(({ fatal }) => fatal).map(({ part }) => part);
  return release.getHelpText("exec").includes("--remote") ? missingFeatures : ["exec --remote", ...missingFeatures];
}

function reportUnsupported(release: Release, cause: string): number {
  console.log(`Codex ${release.version} is not supported: ${cause}`);
  return 1;
}

async function runPatch(values: OptionValues<typeof OPTIONS>, positionals: string[]): Promise<number> {
  const hasOperation = positionals.length > 1 || OPERATIONS.some((operation) => operation === positionals[0]);
  const operation = hasOperation ? parseChoice("the job", positionals.shift(), OPERATIONS) : "check";
  if (positionals.length > 1) throw new Error("give one release");
  const patchDirectory = resolve(values.patches ?? join(packageRoot, "patches"));
  const outputDirectory = values.out && resolve(values.out);
  if ((operation === "build") !== Boolean(outputDirectory)) throw new Error("build, and only build, needs --out DIR");
  if (outputDirectory && existsSync(outputDirectory) && readdirSync(outputDirectory).length > 0)
    throw new Error(`${outputDirectory} is not empty`);

  const temporaryDirectory = mkdtempSync(join(tmpdir(), "preflight-patch-"));
  try {
    const release = positionals[0]
      ? Release.resolveOrInstall(positionals[0], outputDirectory || temporaryDirectory)
      : Release.getPinned();
    let refreshed: Map<string, string>;
    try {
      refreshed = applySeries(patchDirectory, release.directory, join(temporaryDirectory, "patched"));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code) throw error;
      return reportUnsupported(release, (error as Error).message);
    }
    console.log(`The series applies to Codex ${release.version}.`);
    const missingFeatures = checkProtocol(release);
    if (missingFeatures.length > 0) return reportUnsupported(release, `it lacks ${missingFeatures.join(", ")}.`);
    if (outputDirectory)
      console.log(
        `Built. Prove it with: preflight conform --codex ${buildRelease(release, patchDirectory, outputDirectory)}`,
      );
    if (operation === "refresh") {
      for (const [name, text] of refreshed) writeAtomically(join(patchDirectory, name), text);
      console.log(`Refreshed ${[...refreshed.keys()].join(", ")}.`);
    }
    return 0;
  } finally {
    rmSync(temporaryDirectory, { recursive: true, force: true });
  }
}

export const run = defineCommand({ usage: USAGE, options: OPTIONS, allowPositionals: true }, runPatch);
