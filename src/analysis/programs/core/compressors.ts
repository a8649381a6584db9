import { editsFiles, processesText, withWording } from "../../model/effects.ts";
import { createSelection, createUnknownValue, mergeTaint, type Value } from "../../model/value.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { ProgramTable } from "../../spec/spec.ts";
import { getOutputWording } from "./existing-output.ts";

const writesBesideEach = { ...withWording(editsFiles, "writesBesideEach"), targetType: "path" } as const;

const COMPRESSED_SUFFIXES = new Map(
  Object.entries({
    bzip2: ".bz2",
    xz: ".xz",
    zstd: ".zst",
    lz4: ".lz4",
    brotli: ".br",
    lzma: ".lzma",
    pbzip2: ".bz2",
    lzip: ".lz",
    lzop: ".lzo",
    compress: ".Z",
  }),
);

function getOutputName(invocation: ProgramInvocation, inputName: string, decompresses: boolean): string {
  if (decompresses)
    return inputName.replace(/\.(?:t[gaxl]z|tbz2?|tzst)$|(\.\w+)$/, (_, other) => (other ? "" : ".tar"));
  const format = invocation.getOptionValue("-F")?.text === "lzma" ? "lzma" : invocation.program;
  return inputName + (invocation.getOptionValue("-S")?.text ?? COMPRESSED_SUFFIXES.get(format) ?? ".gz");
}

function writeOutput(invocation: ProgramInvocation, output: Value): void {
  // While stdin is the data, it cannot confirm.
  const readsStdin = invocation.operands.length === 0 || invocation.operands[0]?.text === "-";
  const isRefused = readsStdin && !invocation.hasOption("-f") && invocation.parsed.unknownOptions.length === 0;
  invocation.overwrite(
    output,
    undefined,
    isRefused ? { wording: "writesUnlessExists" } : getOutputWording(invocation, "-f"),
  );
}

/** These programs skip a file that already has their suffix. */
function isAlreadyCompressed(invocation: ProgramInvocation, { known, text }: Value): boolean {
  const { program, parsed } = invocation;
  if (!known || parsed.unknownOptions.length > 0 || invocation.hasOption("-r")) return false;
  const skips = program === "bzip2" || program === "xz" || (program === "gzip" && !invocation.hasOption("-f"));
  return skips && text.endsWith(getOutputName(invocation, "", false));
}

function analyseCompressor(invocation: ProgramInvocation): void {
  const [input, output] = invocation.operands;
  if (
    /lz4$/.test(invocation.program) &&
    input &&
    output &&
    invocation.operands.length === 2 &&
    invocation.parsed.unknownOptions.length === 0
  ) {
    invocation.read(input);
    if (invocation.hasOption("--rm")) invocation.edit(input);
    writeOutput(invocation, output);
    return;
  }
  const decompresses = invocation.hasOption("-d") || /^(?:g|b)?un/.test(invocation.program);
  if (invocation.operands.length === 0) invocation.report(processesText);
  for (const path of invocation.operands) {
    if (invocation.hasOption("-l -t")) invocation.list(path);
    else if (invocation.hasOption("-c") || path.text === "-")
      invocation.read(path, {
        recursive: invocation.hasOption("-r"),
        scope: decompresses ? { decompresses } : undefined,
      });
    else if (!decompresses && isAlreadyCompressed(invocation, path)) invocation.list(path);
    else {
      const text = getOutputName(invocation, path.text, decompresses);
      const isTree = invocation.hasOption("-r") && !/\w\.\w+$/.test(path.text);
      const content = createUnknownValue(
        text,
        mergeTaint(
          invocation.getWrittenContent(path)?.taint,
          invocation.locate(path).isSecret ? { secrets: [path.text] } : undefined,
        ),
      );
      const keepsInput = /(?:zstd|lz4|brotli|lzop)$/.test(invocation.program) && !invocation.hasOption("--rm -f");
      if (!keepsInput && !invocation.hasOption("-k -o"))
        invocation.edit(path, { wording: `${decompresses ? "decompresses" : "compresses"}${isTree ? "Tree" : ""}` });
      else if (isTree && !decompresses && !path.selection && invocation.locate(path).isWholeCategory)
        invocation.report(writesBesideEach, [path]);
      if (invocation.hasOption("-o")) invocation.read(path);
      else if (isTree && !path.selection) invocation.create(createSelection([path]), content);
      else if (path.selection || text !== path.text)
        invocation[invocation.hasOption("-f") && !path.selection ? "overwrite" : "create"]({ ...path, text }, content);
    }
  }
  if (decompresses && invocation.stdin?.known) invocation.taint = mergeTaint(invocation.taint, { decoded: true });
  for (const path of invocation.getOptionValues("-o")) writeOutput(invocation, path);
}

const OPTIONS = `-# -c|--stdout|--to-stdout -d|--decompress|--uncompress -z|--compress -k|--keep -f|--force -l|--list -t|--test
  -r|--recursive -v|--verbose -q|--quiet -[nNs] -S|--suffix= -F|--format= -b= -T|--threads= -p= --best --fast --rm --rsyncable`;

export const compressorPrograms: ProgramTable = {
  brotli: {
    options:
      "-# -c|--stdout -d|--decompress -k|--keep -f|--force -t|--test -v -q|--quality= -j|--rm -o|--output= --best",
    effects: analyseCompressor,
  },
  "zstd unzstd lzip lzop": { options: `${OPTIONS} -o=`, effects: analyseCompressor },
  "gzip gunzip pigz unpigz bzip2 bunzip2 pbzip2 xz unxz lzma unlzma lz4 unlz4 compress uncompress": {
    options: `${OPTIONS} -e`,
    effects: analyseCompressor,
  },
};
