import { posix } from "node:path";
import { changesSystem, inspects, processesText, showsSecret } from "../../../model/effects.ts";
import {
  createLiteral,
  createSelection,
  createToken,
  createUnknownValue,
  joinValues,
  type Value,
} from "../../../model/value.ts";
import { reportMove } from "../../../paths/move.ts";
import { toCanonicalPath } from "../../../paths/resolve.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { RuleHandler } from "../../../spec/spec.ts";
import { getWindowsVariable } from "../environment.ts";
import { deleteKey, isRegistryPath, readKey, writeKey } from "../registry.ts";
import type { Cmdlet, CmdletTable } from "./bind.ts";

const PATH = "-Path|-LiteralPath|-PSPath|-LP|-FilePath=";
const FILTERS = "-Filter= -Include= -Exclude=";
const CONTENT = `${PATH} -Value|-InputObject= -Encoding= -Force -NoNewline -AsByteStream -Append -NoClobber -Width= -NoTypeInformation -Delimiter= -Variable=`;

type ItemAccess = "read" | "write" | "delete";
type FileAction = (call: ProgramInvocation, path: Value) => void;

function accessVariable(call: ProgramInvocation, access: ItemAccess, name: string): void {
  if (access === "read" && /^\*?$|[*?]/.test(name)) call.report(showsSecret);
  else if (access === "read") call.print(getWindowsVariable(call, name, `$env:${name}`));
  else if (access === "write") call.recordUnknown("shell:unknown.value", { value: `$env:${name}` });
}

/** A path may name a registry key, a variable or a certificate instead of a file. */
function createItemHandler(
  access: ItemAccess,
  fileAction: FileAction,
  fallback: Value = createUnknownValue("-Path"),
): RuleHandler {
  return (call) => {
    const paths = call.getOptionValues("-Path");
    for (const path of paths.length > 0 ? paths : [fallback]) {
      const [, drive = "", rest = ""] = /^(env|cert|wsman|variable|function|alias):[\\/]?(.*)/is.exec(path.text) ?? [];
      if (isRegistryPath(path)) ({ read: readKey, write: writeKey, delete: deleteKey })[access](call, path);
      else if (/env/i.test(drive)) accessVariable(call, access, rest);
      else if (drive) call.report(access === "read" ? inspects : changesSystem, [path]);
      else fileAction(call, path);
    }
  };
}

function getNamePatterns(call: ProgramInvocation): string[] {
  const ignoresInclude =
    call.hasOption("-Include") &&
    call.hasOption("-Recurse") &&
    call.args.some(({ text }) => /^-(?:LiteralPath|PSPath|LP)$/.test(text));
  if (ignoresInclude) call.recordUnknown("windows:unknown.include");
  const filters = call.getOptionValues(ignoresInclude ? "-Filter" : "-Filter -Include");
  const names = filters.every((pattern) => pattern.known) ? filters.map((pattern) => pattern.text) : [];
  // Beside `obj`, `bin` is .NET's build output too.
  return names.includes("obj") ? names.filter((name) => name !== "bin") : names;
}

function selectChildren(call: ProgramInvocation, path: Value): Value {
  const names = getNamePatterns(call);
  const pattern = path.glob ? posix.basename(toCanonicalPath(path.text, true)) : "*";
  if (pattern === "*" || names.length > 0)
    return createSelection([path], names, names.length > 0 || call.hasOption("-Exclude"));
  if (!call.hasOption("-Recurse")) return path;
  return createSelection([{ ...path, text: path.text.slice(0, -pattern.length) || ".", glob: false }], [pattern]);
}

/** Several listings are merged into one selection, so that the next pipeline stage receives all of them. */
function createListingHandler(selectItems: (call: ProgramInvocation, path: Value) => Value): RuleHandler {
  return (call) => {
    const listings: Value[] = [];
    const listPath: FileAction = (_, path) => {
      call.list(path);
      listings.push(selectItems(call, path));
    };
    createItemHandler("read", listPath, createLiteral("."))(call);
    const [first, second] = listings;
    const roots = listings.flatMap((entry) => entry.selection?.roots ?? [entry]);
    if (first) call.print(second ? createSelection(roots, getNamePatterns(call), first.selection?.filtered) : first);
  };
}

function removeItem(call: ProgramInvocation, path: Value): void {
  const names = getNamePatterns(call);
  // Without -Recurse PowerShell prompts before it deletes a non-empty directory, which fails non-interactively.
  call.delete(
    path,
    names.length > 0 ? { recursive: true, filtered: true, names } : { recursive: call.hasOption("-Recurse") },
  );
}

function getContent(call: ProgramInvocation): Value | undefined {
  const values = call.getOptionValues("-Value");
  return values.length > 0 ? joinValues(values, "\n") : call.stdin;
}

function writeContent(call: ProgramInvocation, path: Value): void {
  if (call.hasOption("-Append")) call.append(path, getContent(call));
  else if (call.hasOption("-NoClobber")) call.create(path, getContent(call));
  else call.overwrite(path, getContent(call));
}

/** The target path of a copy or move. If `destination` is a directory, `source` keeps its base name. */
export function resolveDestination(call: ProgramInvocation, source: Value, destination: Value): Value {
  const isDirectory = /(?:^|[\\/])\.{0,2}$/.test(destination.text) || call.locate(destination).isWholeCategory;
  return isDirectory && !source.selection
    ? joinValues([destination, { ...source, text: posix.basename(toCanonicalPath(source.text, true)) }], "/")
    : destination;
}

function defineTransferCmdlet(isMove: boolean): Cmdlet {
  const fileAction: FileAction = (call, source) => {
    const target = resolveDestination(call, source, call.getOptionValue("-Destination") ?? createLiteral("."));
    if (isMove && source.known && !isRegistryPath(target)) reportMove(call, source, target);
    else if (isMove) call.edit(source, { moved: true });
    const copied = isMove
      ? call.getWrittenContent(source)
      : call.read(source, { recursive: call.hasOption("-Recurse") });
    if (target.text.startsWith("\\\\")) call.upload(target.text.slice(2), copied);
    else if (isRegistryPath(target)) writeKey(call, target);
    else call.overwrite(target, copied);
  };
  const options = `${PATH} -Destination= -Recurse -Force -Container ${FILTERS}`;
  return {
    options,
    positional: "-Path -Destination",
    pipelineParameter: "-Path",
    effects: createItemHandler("write", fileAction),
  };
}

function createItem(call: ProgramInvocation, directory: Value): void {
  const name = call.getOptionValue("-Name");
  const path = name ? joinValues([directory, name], "/") : directory;
  const isDirectory =
    call.program === "mkdir" || /^(?:d|sym|junc|hard)/i.test(call.getOptionValue("-ItemType")?.text ?? "");
  if (call.hasOption("-Force") && !isDirectory)
    call.overwrite(path, call.getOptionValue("-Value") ?? createLiteral(""));
  else call.create(path, call.getOptionValue("-Value"));
  call.print(path);
}

function splitPath(call: ProgramInvocation): void {
  const path = call.getOptionValue("-Path");
  const [, parent, leaf] = /^(.+)[\\/]([^\\/]*[^\\/.])$/.exec(path?.known && !path.glob ? path.text : "") ?? [];
  const part = call.hasOption("-LeafBase -Extension -Qualifier -NoQualifier -IsAbsolute")
    ? undefined
    : call.hasOption("-Leaf")
      ? leaf
      : parent;
  call.report(processesText);
  call.print(part ? createLiteral(part) : createUnknownValue("$(Split-Path)", path?.taint));
}

function defineReadCmdlet(options: string, effects: RuleHandler): Cmdlet {
  return {
    options: `${PATH} ${options}`,
    otherOptions: "switch",
    readOnly: true,
    positional: "-Path",
    pipelineParameter: "-Path",
    effects,
  };
}

const newItemCmdlet: Cmdlet = {
  options: `${PATH} -ItemType|-Type= -Name= -Value|-Target= -Force`,
  positional: "-Path",
  effects: createItemHandler("write", createItem, createLiteral(".")),
};

export const itemCmdlets: CmdletTable = {
  "Get-ChildItem gci ls dir": {
    ...defineReadCmdlet(
      `-Recurse|-s ${FILTERS} -Force -File -Directory -Name -Hidden -Depth= -Attributes=`,
      createListingHandler(selectChildren),
    ),
    positional: "-Path -Filter",
  },
  "Get-Item gi Resolve-Path rvpa Convert-Path": defineReadCmdlet(
    "-Force -Relative",
    createListingHandler((_, path) => path),
  ),
  "Test-Path Get-FileHash Get-Acl Get-AuthenticodeSignature": defineReadCmdlet(
    "-PathType= -Algorithm=",
    createItemHandler("read", (call, path) => call.list(path)),
  ),
  "Get-ItemProperty gp Get-ItemPropertyValue gpv": {
    ...defineReadCmdlet(
      "-Name=",
      createItemHandler("read", (call, path) => call.list(path)),
    ),
    positional: "-Path -Name",
  },
  "Get-Content gc cat type more Import-Csv Import-Clixml Import-PowerShellDataFile Format-Hex": defineReadCmdlet(
    `-Raw -Wait -Force -TotalCount|-Head|-First= -Tail|-Last= -Encoding= -Delimiter= -ReadCount= -Header= ${FILTERS}`,
    createItemHandler("read", (call, path) => call.print(call.read(path))),
  ),
  "Select-String sls": {
    options: `-Pattern= ${PATH} -Context= -Encoding= -InputObject= -SimpleMatch -CaseSensitive -NotMatch -AllMatches -List -Quiet -Raw ${FILTERS}`,
    positional: "-Pattern -Path",
    effects: (call) => {
      const piped = call.stdin?.selection || call.stdin?.glob ? [call.stdin] : [];
      for (const path of [...call.getOptionValues("-Path"), ...piped]) call.read(path);
    },
  },
  "Remove-Item ri rm rmdir del erase rd": {
    options: `${PATH} -Recurse -Force ${FILTERS} -Stream=`,
    positional: "-Path",
    pipelineParameter: "-Path",
    effects: createItemHandler("delete", removeItem),
  },
  "Copy-Item cpi cp copy": defineTransferCmdlet(false),
  "Move-Item mi mv move": defineTransferCmdlet(true),
  "Rename-Item rni ren": {
    options: `${PATH} -NewName= -Force`,
    positional: "-Path -NewName",
    pipelineParameter: "-Path",
    effects: createItemHandler("write", (call, path) => call.edit(path)),
  },
  "New-Item ni": newItemCmdlet,
  "mkdir md": newItemCmdlet,
  "Set-Content Out-File Export-Csv Export-Clixml Set-Item si Clear-Content clc": {
    options: CONTENT,
    positional: "-Path -Value",
    effects: createItemHandler("write", writeContent),
  },
  "Tee-Object tee": {
    options: CONTENT,
    positional: "-Path",
    effects: (call) => call.hasOption("-Path") && createItemHandler("write", writeContent)(call),
  },
  "Add-Content ac": {
    options: CONTENT,
    positional: "-Path -Value",
    effects: createItemHandler("write", (call, path) => call.append(path, getContent(call))),
  },
  "Set-ItemProperty sp New-ItemProperty Clear-ItemProperty Rename-ItemProperty": {
    options: `${PATH} -Name= -Value= -PropertyType|-Type= -Force`,
    positional: "-Path -Name -Value",
    pipelineParameter: "-Path",
    effects: createItemHandler("write", (call, path) => call.chmod(path)),
  },
  "Remove-ItemProperty rp": {
    options: `${PATH} -Name= -Force`,
    positional: "-Path -Name",
    effects: createItemHandler("delete", (call, path) => call.chmod(path)),
  },
  "Set-Acl Unblock-File": {
    options: `${PATH} -AclObject=`,
    positional: "-Path -AclObject",
    effects: createItemHandler("write", (call, path) => call.chmod(path, { opens: call.program === "Set-Acl" })),
  },
  "Compress-Archive": {
    options: "-Path|-LiteralPath=readTree -DestinationPath=overwrite -Force -Update -CompressionLevel=",
    positional: "-Path -DestinationPath",
    pipelineParameter: "-Path",
  },
  "Expand-Archive": {
    options: "-Path|-LiteralPath=read -DestinationPath= -Force",
    positional: "-Path -DestinationPath",
    effects: (call) => {
      const directory = call.getOptionValue("-DestinationPath") ?? ".";
      if (call.hasOption("-Force")) call.edit(directory);
      else call.create(directory, createUnknownValue("…", call.taint));
      call.recordUnknown("shell:unknown.archive");
    },
  },
  "Join-Path": {
    options: "-Path= -ChildPath= -AdditionalChildPath= -Resolve",
    positional: "-Path -ChildPath -AdditionalChildPath",
    effects: (call) => call.print(joinValues(call.getOptionValues("-Path -ChildPath -AdditionalChildPath"), "/")),
  },
  "Split-Path": {
    ...defineReadCmdlet("-Parent -Leaf -LeafBase -Extension -Qualifier -NoQualifier -IsAbsolute -Resolve", splitPath),
    operandsAreData: true,
  },
  "Get-Location gl pwd": { effects: [inspects, (call) => call.print(call.cwd)] },
  "New-TemporaryFile": { effects: (call) => call.print(createToken("/tmp/tmpXXXX.tmp")) },
};
