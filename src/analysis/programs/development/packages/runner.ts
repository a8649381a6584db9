import { withWording } from "../../../model/effects.ts";
import { createLiteral, joinValues, type Value } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import { overwritesProject } from "../tools/effects.ts";
import { fetchesTool, mayFetchTool, runsPackage, usesEnvironment, usesSelectedEnvironment } from "./effects.ts";
import { getPackageAddress } from "./install.ts";

const PROGRAM_BY_PACKAGE = new Map([
  ["@angular/cli", "ng"],
  ["@anthropic-ai/claude-code", "claude"],
  ["@biomejs/biome", "biome"],
  ["@changesets/cli", "changeset"],
  ["@google/gemini-cli", "gemini"],
  ["@openai/codex", "codex"],
  ["@playwright/test", "playwright"],
  ["@railway/cli", "railway"],
  ["@tailwindcss/cli", "tailwindcss"],
  ["@vscode/vsce", "vsce"],
  ["aws-cdk", "cdk"],
  ["eas-cli", "eas"],
  ["firebase-tools", "firebase"],
  ["netlify-cli", "netlify"],
]);

/** The environments of these programs belong to the machine, not to a project. */
const SHARED_ENVIRONMENT_PROGRAM = /^(?:conda|(?:micro)?mamba|[fnr][nv]m|n|opam|(?:py|rb|nod|go)env)$/;

/** Runs a command in the project's environment, as `poetry run` and `bundle exec` do. */
export function runInEnvironment(invocation: ProgramInvocation, argv: readonly Value[] = invocation.operands): void {
  const [first] = argv;
  const isScript = first !== undefined && (/\.pyw?$/.test(first.text) || first.text === "-");
  const address = first && getPackageAddress(first);
  if (address) invocation.checkCode(invocation.download(address));
  else invocation.run(isScript ? [createLiteral("python"), ...argv] : argv);
  if (/^(?:dotenvx?|env-cmd)$/.test(invocation.program) || invocation.hasOption("--isolated --no-project"))
    invocation.report(withWording(usesEnvironment, "loadsEnvironment"));
  else
    invocation.report(SHARED_ENVIRONMENT_PROGRAM.test(invocation.program) ? usesSelectedEnvironment : usesEnvironment);
}

/** Runs a package's program, as `npx` does. Unless `alwaysFetches`, a copy that is installed already is used. */
export function runPackage(invocation: ProgramInvocation, alwaysFetches: boolean): void {
  const [requestedPackage, ...args] = invocation.operands;
  const sources = invocation.getOptionValues("--package --from --spec --with");
  for (const text of invocation.getOptionValues("--call")) invocation.runShell(text);
  if (!requestedPackage) {
    invocation.report(usesEnvironment);
    return;
  }
  const name = requestedPackage.text.replace(/(?<=.)(?:@|==).*$/s, "");
  const program = { ...requestedPackage, text: PROGRAM_BY_PACKAGE.get(name) ?? name };
  const addresses = [requestedPackage, ...sources].flatMap((source) => getPackageAddress(source) ?? []);
  // With `NAME@npm:other` or `NAME@URL`, a known `NAME` does not identify the code that runs.
  const hasCustomSource = /[:/]/.test(requestedPackage.text.slice(name.length)) || /[:/]/.test(program.text);
  // A package never provides a shell builtin.
  const isKnown =
    !hasCustomSource && !/^(?:command|builtin|eval|exec|source)$/.test(name) && invocation.isKnownProgram(program.text);
  if (addresses.length > 0 || requestedPackage.text.startsWith("github:")) {
    invocation.report({ ...runsPackage, risk: "high" }, [
      requestedPackage,
      ...addresses.map((url) => invocation.toTarget(url, "host")),
    ]);
  } else if (!isKnown) {
    // Unless the source is custom, the inner command reports the execution.
    const wording = invocation.hasOption("--no-install --no") ? "runsCode" : "fetchesPackage";
    const effect = hasCustomSource ? runsPackage : withWording(runsPackage, wording);
    invocation.report(effect, sources.length > 0 ? sources : [requestedPackage]);
  }
  if (/(?:^|\/)create-/.test(name) && args.some(({ text }) => text === "--overwrite"))
    invocation.report(overwritesProject, [], { program: name });
  if (hasCustomSource) invocation.recordUnknown("shell:unknown.program", { program: requestedPackage.text });
  if (invocation.hasOption("--shell-mode")) invocation.runShell(joinValues(invocation.operands, " "));
  else if (!hasCustomSource) invocation.run([program, ...(args[0]?.text === "--" ? args.slice(1) : args)]);
  const isDownloaded = alwaysFetches || name !== requestedPackage.text || sources.length > 0;
  if (isKnown)
    invocation.report(isDownloaded ? fetchesTool : mayFetchTool, sources.length > 0 ? sources : [requestedPackage]);
}
