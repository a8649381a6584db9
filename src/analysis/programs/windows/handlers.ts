import { quote } from "shlex";
import { splitCommandLine } from "../../languages/cmd/words.ts";
import * as windows from "../../languages/powershell/effects.ts";
import {
  changesLocal,
  changesSystem,
  type Effect,
  elevates,
  endsProcess,
  endsProcessesByName,
  inspects,
  showsSecret,
  withWording,
} from "../../model/effects.ts";
import { createLiteral, createUnknownValue, joinValues, type Value } from "../../model/value.ts";
import { runRuleAction } from "../../spec/apply.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { RuleAction, RuleHandler } from "../../spec/spec.ts";
import { reportHeuristicEffects, runsUnknown } from "../../spec/unknown-program.ts";
import { analyseShred } from "../core/files.ts";
import { createHostHandlerFactory, parseServerHost } from "../infrastructure/execution-host.ts";

export const overwritesFreeSpace: Effect = { ...withWording(changesLocal, "overwritesFreeSpace"), risk: "high" };

export const createRegistryKeyHandler =
  (handleKey: (invocation: ProgramInvocation, key: Value) => void): RuleHandler =>
  (invocation) =>
    handleKey(invocation, invocation.operands[0] ?? createUnknownValue("…"));

/** For a program with its own argument grammar: applies the first rule whose pattern matches the joined arguments. */
export function createPatternHandler(...rules: [RegExp, RuleAction][]): RuleHandler {
  return (invocation) => {
    const ruleAction = rules.find(([pattern]) => pattern.test(joinValues(invocation.args, " ").text))?.[1];
    if (ruleAction) runRuleAction(invocation, ruleAction);
    else reportHeuristicEffects(invocation, invocation.args);
    if (!ruleAction)
      invocation.recordUnknown("shell:unknown.subcommand", { subcommand: invocation.args[0]?.text ?? "" });
  };
}

/** robocopy's `/xo`, `/xn` and `/xc` exclude older, newer and changed source files. */
function getCopyWording(invocation: ProgramInvocation): "copiesMissing" | "copiesNewer" | "copiesTo" {
  if (["--xo", "--xn", "--xc"].every((option) => invocation.hasOption(option))) return "copiesMissing";
  const isUpdate =
    invocation.program === "xcopy"
      ? invocation.args.some(({ text }) => /^(?:\/|--)d$/i.test(text))
      : invocation.hasOption("--xo");
  return isUpdate ? "copiesNewer" : "copiesTo";
}

export function analyseRobocopy(invocation: ProgramInvocation): void {
  const [source = createUnknownValue("…"), destination = createUnknownValue("…")] = invocation.operands;
  if (invocation.hasOption("--mir --purge"))
    invocation.delete(destination, { recursive: true, mirrored: true, wording: "deletesUnmatched" });
  if (invocation.hasOption("--mov --move")) invocation.edit(source);
  const content = invocation.read(source, { recursive: true });
  if (destination.text.startsWith("\\\\")) invocation.upload(destination.text.slice(2), content);
  else invocation.overwrite(destination, content, { wording: getCopyWording(invocation) });
}

/** `xcopy /t` copies only the directory structure. */
export function analyseStructureCopy(invocation: ProgramInvocation): void {
  const [source = createUnknownValue("…"), destination = createLiteral(".")] = invocation.operands;
  invocation.list(source);
  invocation.create(destination);
}

export function analyseWmicTermination(invocation: ProgramInvocation): void {
  const filters = invocation.args.slice(1).filter(({ text }) => !/^(?:where|call|delete|terminate|\/.*)$/i.test(text));
  const processId = /^(?:processid=)?(\d+)$/i.exec(joinValues(filters, " ").text)?.[1];
  invocation.report(processId ? endsProcess : endsProcessesByName, processId ? [processId] : filters);
}

/** chkdsk's `/v`, `/i`, `/c` and `/l` (the size of the log) repair nothing. */
export function analyseDiskCheck(invocation: ProgramInvocation): void {
  const options = invocation.parsed.parsedOptions.flatMap(({ option }) => option.spellings);
  if (options.length === 0) invocation.report(inspects);
  else if (options.every((option) => /^--(?:[vic]|l\w*)$/.test(option))) invocation.report(runsUnknown);
  else invocation.report(withWording(changesSystem, "repairsDisk"));
}

export function analyseSecureDelete(invocation: ProgramInvocation): void {
  const { operands } = invocation;
  // For a drive, it overwrites the free space.
  if (invocation.hasOption("-c -z") || operands.every(({ text }) => /^[a-z]:$/i.test(text)))
    invocation.report(overwritesFreeSpace);
  else analyseShred(invocation);
}

/** `/s` or `/server` names the computer that `effect` applies to. */
export const createComputerHandler = createHostHandlerFactory((invocation) =>
  parseServerHost(invocation.getOptionValue("--s --server")),
);

export function analyseRunAs(invocation: ProgramInvocation): void {
  const user = invocation.getOptionValue("--user");
  // Any other account may be an administrator too, so the rating stays.
  if (!user || /admin/i.test(user.text)) invocation.report(elevates);
  else invocation.report({ ...elevates, key: "effects:switchesUser" }, [user]);
  invocation.run(invocation.operands.flatMap(splitCommandLine), { root: true });
}

export function analysePermissionChange(invocation: ProgramInvocation): void {
  const opens = invocation.args.some(({ text }) => /(?:everyone|users|\*S-1-1-0):[^:]*[FMW]\)?$/i.test(text));
  const path = invocation.getOptionValue("--f") ?? invocation.operands[0];
  if (path) invocation.chmod(path, { recursive: invocation.hasOption("--t --r"), opens });
  else invocation.report(runsUnknown);
}

export function analyseCertutil(invocation: ProgramInvocation): void {
  const [source = createUnknownValue("…"), destination] = invocation.args.filter(
    ({ text }) => !/^[-/][a-z]+$/i.test(text),
  );
  createPatternHandler(
    [
      /[-/](?:urlcache|verifyctl)/i,
      () => invocation.overwrite(destination ?? createLiteral("."), invocation.download(source)),
    ],
    [/[-/]hashfile/i, () => invocation.list(source)],
    [
      /[-/](?:de|en)code/i,
      () =>
        invocation.overwrite(
          destination ?? createUnknownValue("…"),
          createUnknownValue("…", { ...invocation.read(source).taint, decoded: true }),
        ),
    ],
    [/[-/](?:addstore|delstore|importpfx)/i, windows.weakensProtection],
    [/[-/]exportpfx/i, showsSecret],
  )(invocation);
}

export function analyseScheduledTask(invocation: ProgramInvocation): void {
  invocation.report(windows.schedulesTask, invocation.targets);
  const command = invocation.getOptionValue("--tr");
  if (command) invocation.run(splitCommandLine(command), { isScheduled: true });
}

export function analyseWsl(invocation: ProgramInvocation): void {
  const options = { windows: false, root: invocation.getOptionValue("-u")?.text === "root" || undefined };
  if (options.root) invocation.report(elevates);
  if (invocation.hasOption("-e")) invocation.run(invocation.operands, options);
  else
    invocation.runShell(
      invocation.operands.length === 1
        ? (invocation.operands[0] as Value)
        : joinValues(
            invocation.operands.map((word) => (/\s/.test(word.text) && word.known ? quote(word.text) : word)),
            " ",
          ),
      options,
    );
}

export const analyseNetAccounts: RuleHandler = (invocation) =>
  invocation.report(
    invocation.hasOption("--add --delete --active") || invocation.operands.length > 1
      ? windows.changesAccounts
      : inspects,
    invocation.operands.slice(0, 1),
  );
