import { defineSlashProgram } from "../../languages/cmd/switches.ts";
import { splitCommandLine } from "../../languages/cmd/words.ts";
import * as windows from "../../languages/powershell/effects.ts";
import { deleteKey, exportKey, readKey, writeKey } from "../../languages/powershell/registry.ts";
import {
  changesLocal,
  changesSystem,
  deletesData,
  endsProcess,
  endsProcessesByName,
  inspects,
  installs,
  readsRemote,
  showsHelp,
  showsSecret,
  withWording,
} from "../../model/effects.ts";
import { createSelection, createUnknownValue, joinValues, type Value } from "../../model/value.ts";
import { acceptAnyOptions, defineRead, type ProgramTable } from "../../spec/spec.ts";
import { cancelsShutdown, resetsCache } from "../system/power.ts";
import { endsLoginSessions } from "../system/processes.ts";
import {
  analyseCertutil,
  analyseDiskCheck,
  analyseNetAccounts,
  analysePermissionChange,
  analyseRobocopy,
  analyseRunAs,
  analyseScheduledTask,
  analyseSecureDelete,
  analyseStructureCopy,
  analyseWmicTermination,
  analyseWsl,
  createComputerHandler,
  createPatternHandler,
  createRegistryKeyHandler,
  overwritesFreeSpace,
} from "./handlers.ts";
import { packageManagerSpec } from "./packages.ts";

/** Windows programs with unambiguous names, which are recognised in every shell. */
export const windowsPrograms: ProgramTable = {
  robocopy: defineSlashProgram({
    options: "--mir --purge --mov --move --l --xd=... --xf=...",
    dryRun: "--l",
    effects: analyseRobocopy,
  }),
  xcopy: defineSlashProgram({
    options: "--l",
    dryRun: "--l",
    effects: analyseRobocopy,
    when: { "--t": analyseStructureCopy },
  }),
  reg: defineSlashProgram({
    options: "--v= --t= --d= --s --ve --f --k --c --e --oa --od --os --on --y",
    commands: {
      "query compare": createRegistryKeyHandler(readKey),
      "add restore load unload": createRegistryKeyHandler(writeKey),
      copy: (invocation) => writeKey(invocation, invocation.operands[1] ?? createUnknownValue("…")),
      import: { operands: "use", effects: withWording(windows.changesRegistry, "changesSystemSetting") },
      delete: createRegistryKeyHandler(deleteKey),
      "export save": { operands: ["text", "overwrite"], effects: createRegistryKeyHandler(exportKey) },
    },
  }),
  schtasks: defineSlashProgram({
    options: "--tn=name --tr= --query --fo= --v --nh",
    effects: inspects,
    when: {
      "--create --change": analyseScheduledTask,
      "--delete": windows.removesTask,
      "--run": windows.startsService,
      "--end": windows.stopsService,
    },
  }),
  taskkill: defineSlashProgram({
    options: "--pid|-PID|-pid=process --im|-IM|-im=process --fi=process --s= --u= --p=",
    effects: createComputerHandler(endsProcess),
    when: { "--im --fi": createComputerHandler(endsProcessesByName) },
  }),
  icacls: defineSlashProgram({
    effects: (invocation) => invocation.list(invocation.operands[0] ?? "."),
    when: {
      "--grant --deny --remove --reset --setowner --inheritance --restore --setintegritylevel": analysePermissionChange,
    },
  }),
  takeown: defineSlashProgram({ options: "--f= --d=", effects: analysePermissionChange }),
  attrib: defineSlashProgram({
    options: "--s --d --l",
    effects: (invocation) => {
      const paths = invocation.operands.filter(({ text }) => !/^\+[a-z]$/i.test(text));
      if (invocation.args.some(({ text }) => /^[+-][a-z]$/i.test(text)))
        for (const path of paths.length > 0 ? paths : ["."]) invocation.chmod(path);
      else invocation.report(inspects);
    },
  }),
  diskpart: {
    raw: true,
    effects: (invocation) => {
      const text = invocation.stdin?.known ? invocation.stdin.text : undefined;
      if (text === undefined) invocation.recordUnknown("shell:unknown.code");
      invocation.report(
        text === undefined || /clean|format|delete|convert/i.test(text) ? windows.erasesDisk : changesSystem,
      );
    },
  },
  "vssadmin wbadmin": {
    raw: true,
    effects: createPatternHandler([/^(?:delete|resize)/i, windows.erasesBackups], [/^(?:list|get)/i, inspects]),
  },
  bcdedit: {
    raw: true,
    effects: createPatternHandler([/^(?:[-/](?:enum|v)\b(?: [^-/]\S*| [-/]v)*)?$/i, inspects], [/./, changesSystem]),
  },
  wevtutil: {
    raw: true,
    effects: createPatternHandler(
      [/^(?:cl|clear-log)\b/i, deletesData],
      [/^(?:qe|el|gl|gli)\b(?!.*[/-]r(?:emote)?:)/i, inspects],
    ),
  },
  wmic: {
    raw: true,
    effects: createPatternHandler(
      [/^shadowcopy.*\bdelete/i, windows.erasesBackups],
      [/^process.*\b(?:delete|terminate)/i, analyseWmicTermination],
      [/\bcall\b/i, (invocation) => void invocation.checkCode(createUnknownValue("…"))],
      [
        /^(?!.*\b(?:set|create|delete)\b)(?!.*\/(?:node|output|append|record|format:(?!list|csv|table|value)))\w.*\b(?:get|list)\b/i,
        inspects,
      ],
    ),
  },
  netsh: {
    raw: true,
    effects: createPatternHandler(
      [/\bexport\b.*key=clear/i, withWording(showsSecret, "decryptsToFile")],
      [/key=clear/i, withWording(showsSecret, "mayShowSecrets")],
      [/^(?:(?!(?:set|add|delete|reset|exec)\b)\w+ ){0,3}(?:show|dump)\b/i, inspects],
      [/firewall/i, windows.weakensProtection],
      [/\b(?:set|add|delete|reset)\b/i, changesSystem],
    ),
  },
  sfc: {
    raw: true,
    effects: createPatternHandler(
      [/^(?:\/\?)?$/, showsHelp],
      [/^\/verify(?:only|file=\S+)$/i, inspects],
      [/^/, withWording(changesSystem, "repairsSystemFiles")],
    ),
  },
  chkdsk: defineSlashProgram({ operands: "text", effects: analyseDiskCheck }),
  msiexec: defineSlashProgram({ effects: withWording(changesSystem, "changesPackages") }),
  "dism regsvr32 manage-bde": defineSlashProgram({ effects: changesSystem }),
  "mshta rundll32": {
    raw: true,
    effects: (invocation) =>
      void invocation.checkCode(
        /^https?:/i.test(invocation.args[0]?.text ?? "")
          ? invocation.download(invocation.args[0] as Value)
          : createUnknownValue("…"),
      ),
  },
  bitsadmin: defineSlashProgram({
    effects: (invocation) =>
      invocation.hasOption("--upload")
        ? invocation.upload(invocation.operands.at(-2) ?? "", invocation.read(invocation.operands.at(-1) ?? ""))
        : invocation.overwrite(
            invocation.operands.at(-1) ?? "",
            invocation.download(invocation.operands.at(-2) ?? createUnknownValue("…")),
          ),
  }),
  forfiles: defineSlashProgram({
    options: "--p=cwd --m= --c= --d= --s",
    effects: (invocation) => {
      const command = invocation.getOptionValue("--c");
      if (!command) return invocation.list(invocation.cwd);
      const files = createSelection(
        [invocation.cwd],
        invocation.getOptionValues("--m").map(({ text }) => text),
      );
      const words = splitCommandLine(command);
      const isDeletion = /^cmd \/c (?:del|erase|rd|rmdir)\b[^&|]*$/i.test(joinValues(words, " ").text);
      if (isDeletion) invocation.delete(files);
      else
        invocation.run(
          words.map((word) => (word.text.includes("@") ? createUnknownValue(word.text.replace("@", "$")) : word)),
        );
    },
  }),
  sdelete: { otherOptions: "switch", options: "-p= -c -z", effects: analyseSecureDelete },
  tskill: defineSlashProgram({
    operands: "process",
    effects: (invocation) => {
      const hasProcessIds = invocation.operands.every(({ text }) => /^\d+$/.test(text));
      invocation.report(hasProcessIds ? endsProcess : endsProcessesByName, invocation.targets);
    },
  }),
  logoff: defineSlashProgram({
    options: "--server=",
    operands: "name",
    effects: createComputerHandler(endsLoginSessions),
  }),
  setx: defineSlashProgram({
    options: "--s= --u= --p= --m",
    operands: ["name", "text"],
    effects: createComputerHandler(windows.setsPersistentVariable),
  }),
  "cmdkey vaultcmd": defineSlashProgram({
    effects: withWording(showsSecret, "mayShowSecrets"),
    when: {
      "--list": inspects,
      "--add --generic --addcreds --delete --deletecreds": withWording(changesSystem, "changesSecretStore"),
    },
  }),
  runas: defineSlashProgram({ options: "--user=", effects: analyseRunAs }),
  findstr: defineSlashProgram({
    options: "--c=?",
    readOnly: true,
    effects: (invocation) =>
      invocation.operands.slice(invocation.hasOption("--c") ? 0 : 1).forEach((path) => void invocation.read(path)),
  }),
  "tasklist systeminfo driverquery getmac chcp": defineSlashProgram({
    ...defineRead("--fo= --fi= --nh --v --svc --m --si --s=host --u= --p="),
    when: { "--s": readsRemote },
  }),
  "winget choco scoop": packageManagerSpec,
  wsl: {
    options:
      "-d|--distribution= -u|--user= --cd= -e|--exec -l|--list -v|--verbose --status --shutdown -t|--terminate=name --unregister=name --install --update --export --import --import-in-place --set-version --set-default-version -s|--set-default --mount --unmount --manage --version",
    stopAtOperand: true,
    effects: analyseWsl,
    when: {
      "-l --status --version": inspects,
      "--export": (invocation) => invocation.overwrite(invocation.operands[1] ?? createUnknownValue("…")),
      "--import --import-in-place --set-version --set-default-version --set-default --mount --unmount --manage": (
        invocation,
      ) => invocation.report(withWording(changesLocal, "changesMachine"), invocation.operands.slice(0, 1)),
      "--shutdown -t": withWording(windows.stopsService, "stopsDistributions"),
      "--unregister": deletesData,
      "--install --update": installs,
    },
  },
};

/** Windows programs whose names may denote a different program on other systems. */
export const windowsOnlyPrograms: ProgramTable = {
  format: defineSlashProgram({ operands: "name", effects: windows.erasesDisk }),
  cipher: defineSlashProgram({ effects: changesSystem, when: { "--w": overwritesFreeSpace } }),
  shutdown: defineSlashProgram({ options: "--t= --c=", effects: windows.shutsDown, when: { "--a": cancelsShutdown } }),
  net: defineSlashProgram({
    commands: {
      "user localgroup group accounts": analyseNetAccounts,
      start: {
        operands: "name",
        effects: (invocation) =>
          invocation.report(invocation.targets.length > 0 ? windows.startsService : inspects, invocation.targets),
      },
      "stop pause": { operands: "name", effects: windows.stopsService },
      use: { operands: "name", effects: readsRemote },
      share: (invocation) =>
        invocation.report(
          invocation.operands.length > 0 ? windows.weakensProtection : inspects,
          invocation.operands.slice(0, 1),
        ),
      "session statistics config": inspects,
      view: acceptAnyOptions(readsRemote, "name"),
    },
  }),
  sc: defineSlashProgram({
    commands: {
      "query queryex qc qdescription": defineRead(),
      "create config failure": { operands: ["name", "text"], effects: windows.installsService },
      start: { operands: ["name", "text"], effects: windows.startsService },
      "stop pause": { operands: "name", effects: windows.stopsService },
      delete: { operands: "name", effects: windows.removesTask },
    },
  }),
  certutil: { raw: true, effects: analyseCertutil },
  ipconfig: defineSlashProgram({
    options: "--all --displaydns",
    effects: inspects,
    when: { "--release --renew": changesLocal, "--flushdns": resetsCache },
  }),
  "where whoami tree netstat": { raw: true, effects: inspects },
  "explorer notepad": acceptAnyOptions(windows.opensDocument, "name"),
};
