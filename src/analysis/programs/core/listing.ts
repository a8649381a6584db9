import { changesNoFile, changesSystem, inspects, runsCode } from "../../model/effects.ts";
import {
  createLiteral,
  createSelection,
  createToken,
  createUnknownValue,
  setSelectionScope,
} from "../../model/value.ts";
import { getDirectoryPrefix } from "../../paths/resolve.ts";
import { runRuleAction } from "../../spec/apply.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { defineRead, defineReadOnly, type ProgramTable, type RuleHandler, type Spec } from "../../spec/spec.ts";
import { runsUnknown } from "../../spec/unknown-program.ts";
import { printToken } from "./printing.ts";
import { readFileList } from "./text.ts";

function listPaths(invocation: ProgramInvocation, wording?: "readsSymbols"): void {
  // BSD's `stat -f` takes a format.
  const operands = invocation.operands.filter(({ text }) => invocation.program !== "stat" || !text.includes("%"));
  const lists = invocation.getOptionValues("--files0-from --files-from").map((list) => readFileList(invocation, list));
  const paths = operands.length + lists.length > 0 ? [...operands, ...lists] : [createLiteral(".")];
  for (const path of paths) {
    if ((invocation.program === "file" && path.text === "-") || (lists.includes(path) && !path.selection))
      invocation.report(inspects);
    else invocation.list(path, { wording: path.selection ? undefined : wording });
  }
  const [firstPath] = paths;
  if (invocation.program !== "ls" || invocation.hasOption("-l"))
    invocation.print(createUnknownValue(`$(${invocation.name})`));
  else if (paths.length === 1 && firstPath?.selection)
    invocation.print({ ...firstPath, selection: { ...firstPath.selection, entryType: undefined } });
  else if (paths.every(({ glob }) => glob)) {
    const directories = paths.map((path) => ({
      ...path,
      glob: false,
      text: getDirectoryPrefix(path.text.split(/[*?[]/, 1)[0] ?? "") || ".",
    }));
    invocation.print(
      createSelection(
        directories,
        paths.map(({ text }) => text.slice(text.lastIndexOf("/") + 1)),
      ),
    );
  } else if (invocation.operands.length === 0 || invocation.hasOption("-d --directory"))
    invocation.print(
      setSelectionScope(createSelection(paths, [], false), invocation.hasOption("-a -A --all --almost-all")),
    );
  // Entries are printed without their directory, so a consumer resolves them against the working directory.
  else invocation.print(createSelection([".", ...paths.filter(({ text, glob }) => glob || !text.endsWith("/"))]));
}

const analyseListing: RuleHandler = (invocation) => listPaths(invocation);

/** `objdump` can dump the content of sections. */
function analyseObjectFile(invocation: ProgramInvocation): void {
  const dumpsContent = invocation.program === "objdump" && invocation.hasOption("-s -d -D -S --disassemble --source");
  if (dumpsContent && invocation.operands.length > 0) for (const path of invocation.operands) invocation.read(path);
  else
    listPaths(
      invocation,
      invocation.operands.length > 0 && invocation.program !== "c++filt" ? "readsSymbols" : undefined,
    );
}

function defineListing(options: string): Spec {
  return { options, effects: analyseListing };
}

function analyseDate(invocation: ProgramInvocation): void {
  const setsClock =
    invocation.hasOption("-s") ||
    (!invocation.hasOption("-j") && invocation.operands.some(({ text }) => /^\d/.test(text)));
  // Any other operand but a format is also a time to set, if it is valid.
  const operand = invocation.operands.find(({ known, text }) => known && /^[^+…]/.test(text));
  const maySetClock = operand && !invocation.hasOption("-j -d -r") && invocation.parsed.unknownOptions.length === 0;
  invocation.report(setsClock ? changesSystem : maySetClock ? runsUnknown : inspects);
  if (maySetClock && !setsClock) invocation.recordUnknown("shell:unknown.subcommand", { subcommand: operand.text });
  // With BSD's `-j`, the value of `-f` is a format.
  if (!invocation.hasOption("-j")) for (const path of invocation.getOptionValues("-f")) invocation.read(path);
  printToken(invocation);
}

function analyseWhich(invocation: ProgramInvocation): void {
  const [name] = invocation.operands;
  invocation.report(inspects);
  if (name?.known && invocation.operands.length === 1 && /^[\w.+-]+$/.test(name.text))
    invocation.print(createToken(`/usr/bin/${name.text}`));
}

const printsSystemValue = [inspects, printToken];

/** Every spelling of a Windows path is rated alike, so the operand can stand for the result. */
function printConvertedPath(invocation: ProgramInvocation): void {
  const [path] = invocation.operands;
  if (path?.known && /^[a-z]:[\\/]/i.test(path.text)) invocation.print(path);
}

export const listingPrograms: ProgramTable = {
  "ls gls dir vdir ll la": defineListing(
    `-[1aAbBcCdDeEFfgGhHikLlmnNoOpPqQrRsStuUvxXZ@] -I|--ignore= -w|--width= -T --all --almost-all --color=? --classify=? --directory
    --human-readable --si --inode --recursive --reverse --size --sort= --time= --time-style= --full-time --format= --hide=
    --group-directories-first --block-size= --quoting-style= --indicator-style= --dereference --numeric-uid-gid --author --context`,
  ),
  "exa eza": defineReadOnly(analyseListing, "-L|--level= -I= -s|--sort="),
  lsd: defineReadOnly(analyseListing, "--depth= -I|--ignore-glob="),
  dust: defineReadOnly(analyseListing, "-d|--depth= -n= -o|--output= -X|--ignore-directory="),
  tokei: defineReadOnly(analyseListing, "-o|--output= -e|--exclude= -t|--types= -s|--sort="),
  tree: defineListing(
    `-[aAdfFghiJlnNpqQrsStuvxXCDU] -L= -I= -P= -H= -o=overwrite --dirsfirst --noreport --prune --du --si --gitignore --charset=
    --filelimit= --sort= --inodes --matchdirs --timefmt=`,
  ),
  "du gdu": defineListing(
    `-[0aAbcDHkLlmPSx] -h|--human-readable -s|--summarize -d|--max-depth= -B|--block-size= -t|--threshold= -I= -X= --exclude= --total
    --apparent-size --all --si --time=? --inodes --bytes --files0-from= --one-file-system --ignore-dirs= --ignore-dirs-pattern=`,
  ),
  "stat gstat": defineListing("-[Ltxslr] -c|--format= --printf= -f=? --dereference --terse"),
  file: defineListing(
    "-[bhiIkLnNszZ0] -f|--files-from= -F= -m=use --brief --mime --mime-type --mime-encoding --dereference",
  ),
  "getfacl lsattr namei pathchk mdls": defineReadOnly(analyseListing, "-[pP]"),
  getfattr: defineReadOnly(analyseListing, "-n|--name= -m|--match= -e|--encoding="),
  "nm objdump readelf size otool c++filt": {
    effects: analyseObjectFile,
    options: `-[aABCdDefgGhHilLnoprRsStTuUvVwWx] -j= -M= -m= -b= --all --demangle=? --dynamic --defined-only --undefined-only
    --extern-only --disassemble=? --source --syms --dyn-syms --symbols --headers --file-header --section-headers --wide`,
  },
  // Relocation runs the resolver functions of the file.
  ldd: { ...defineListing("-[dvru]"), also: { "-d -r": runsCode } },
  "locate mlocate plocate mdfind": defineReadOnly([inspects, (invocation) => invocation.print(createSelection(["/"]))]),
  "date gdate": {
    options: `-u|--utc|--universal -R|--rfc-email|--rfc-2822 -j -n -d|--date= -r|--reference= -f|--file= -v= -I|--iso-8601=?
      --rfc-3339= -s|--set= --debug`,
    operandsAreData: true,
    effects: analyseDate,
  },
  "whoami logname tty hostid uuidgen mcookie": defineReadOnly(printsSystemValue),
  uuid: { options: "-[1m] -v= -n= -F= -o=overwrite", effects: printsSystemValue },
  id: { options: "-[agGnruzZ] --user --group --groups --name", operands: "text", effects: printsSystemValue },
  uname: {
    options: "-[amnoprsvi] --all --machine --kernel-name --kernel-release --nodename --operating-system",
    effects: printsSystemValue,
  },
  nproc: { options: "--all --ignore=", effects: printsSystemValue },
  "cygpath wslpath": {
    ...defineReadOnly([inspects, printConvertedPath]),
    operandsAreData: true,
  },
  // macOS's also launches a command.
  arch: {
    options: "-arm64 -arm64e -x86_64 -x86_64h -i386 -32 -64 -arch=",
    wordOptions: true,
    stopAtOperand: true,
    effects: [
      (invocation) =>
        invocation.operands.length > 0
          ? invocation.run(invocation.operands)
          : runRuleAction(invocation, printsSystemValue),
    ],
  },
  which: { options: "-[as] --all", operandsAreData: true, effects: analyseWhich },
  "tput clear reset": { ...defineReadOnly(changesNoFile), operandsAreData: true },
  "whereis getconf locale cal ncal dircolors": {
    ...defineReadOnly(),
    operandsAreData: true,
  },
  "whatis apropos": { ...defineRead("-[aelrw] -s="), operandsAreData: true },
  stty: { ...defineRead("-[aeg] -echo -icanon"), effects: changesNoFile, operandsAreData: true },
  "man info": { options: "-[afkKwW] -s= -M= -P|--pager=shell --path --where", operands: "text", effects: inspects },
  "sleep usleep": { raw: true, operandsAreData: true, effects: (invocation) => invocation.print("") },
};
