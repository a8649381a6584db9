import {
  changesLocal,
  type Effect,
  endsProcess,
  endsProcessesByName,
  inspects,
  installs,
  interactive,
  runsCode,
  showsHelp,
  withWording,
} from "../../model/effects.ts";
import { createLiteral, joinValues, type Value } from "../../model/value.ts";
import { STDIN } from "../../runtime/file-context.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { acceptAnyOptions, defineRead, type ProgramTable } from "../../spec/spec.ts";
import { runsUnknown } from "../../spec/unknown-program.ts";
import { capturesScreen } from "../system/desktop.ts";

const startsEditor = withWording(interactive, "startsEditor");
const attachesSession = withWording(interactive, "attachesSession");

const SAVE_COMMAND = /\b(?:w|wq?a(?:ll)?|wq|write|xa?|up(?:date)?|ZZ)\b/;

function isReadOnlyEditor(invocation: ProgramInvocation): boolean {
  const { program } = invocation;
  if (/^(?:nano|pico)$/.test(program)) return invocation.hasOption("-v");
  return program === "view" || (/^n?vim?$/.test(program) && invocation.hasOption("-R"));
}

/** `file:line:column` names `file`. */
function removePosition(path: Value): Value {
  return { ...path, text: path.text.replace(/(?::\d+){1,2}$/, "") };
}

function analyseEditor(invocation: ProgramInvocation): void {
  // In other editors, `+` and `-c` only place the cursor.
  const commands = /^(?:n?vim?|view|ex)$/.test(invocation.program)
    ? [
        ...invocation.getOptionValues("-c --cmd"),
        ...invocation.operands.filter(({ text }) => /^\+(?!(?:\d*|\/[\w ]+)$)/.test(text)),
      ]
    : [];
  const script = invocation.program === "ed" || invocation.program === "ex" ? invocation.stdin : undefined;
  for (const { text, known } of script ? [...commands, script] : commands) {
    const command = /^[+: \t]*(?:silent )?(?:[rw] ?)?!(.+)/m.exec(text)?.[1];
    if (command) invocation.runShell(command);
    else if (!known) invocation.recordUnknown("shell:unknown.code");
    else if (!/^\+?(?:\d*|w?q!?|x)$/.test(text)) invocation.recordUnknown("shell:unknown.editorCommands");
  }
  const operands = invocation.operands.filter(({ text }) => !text.startsWith("+"));
  // A stream is no file to save to, but the editor can still write others.
  const isStream = ({ text, content }: Value): boolean => content !== undefined || STDIN.test(text);
  const paths = operands.filter((operand) => !isStream(operand));
  for (const stream of operands.filter(isStream)) invocation.read(stream);
  if (paths.length === 0 && !invocation.hasOption("--script")) invocation.report(startsEditor);
  const saves = script || commands.some(({ text, known }) => !known || SAVE_COMMAND.test(text));
  const isReadOnly = commands.length === 0 && isReadOnlyEditor(invocation);
  const wording = saves ? undefined : isReadOnly ? "opensReadOnly" : "opensEditor";
  for (const operand of paths) {
    const path = /^(?:subl|hx)$/.test(invocation.program) ? removePosition(operand) : operand;
    if (/^https?:\/\//.test(path.text)) {
      invocation.download(path);
      invocation.report(interactive);
      continue;
    }
    if (invocation.locate(path).isSecret) invocation.read(path);
    invocation.edit(path, { wording });
  }
}

const startsSession = withWording(changesLocal, "startsSession");
const opensTerminal = withWording(changesLocal, "opensTerminal");
const endsTerminal: Effect = { ...endsProcess, key: "system:endsTerminal", targetType: "name" };

function analyseTmuxPane(invocation: ProgramInvocation): void {
  const end = invocation.operands.findIndex(({ text }) => text === ";");
  const words = end < 0 ? invocation.operands : invocation.operands.slice(0, end);
  if (/ run(?:-shell)?$/.test(invocation.name)) invocation.report(runsCode);
  else
    invocation.report(
      / new(?:-session)?$/.test(invocation.name)
        ? startsSession
        : / respawn/.test(invocation.name)
          ? changesLocal
          : opensTerminal,
    );
  if (words.length === 1) invocation.runShell(words[0] as Value);
  else invocation.run(words);
  if (end >= 0) invocation.run(["tmux", ...invocation.operands.slice(end + 1)]);
}

/** Keystrokes are analysed as shell source, because a pane usually runs a shell. */
function analyseKeystrokes(invocation: ProgramInvocation, words: readonly Value[]): void {
  const keystrokes = words.map((word) =>
    /^(?:Enter|C-m|C-j)$/.test(word.text) ? createLiteral("\n") : /^C-.$/.test(word.text) ? createLiteral("") : word,
  );
  invocation.report(withWording(interactive, "sendsKeys"));
  invocation.recordUnknown("shell:unknown.keystrokes");
  if (keystrokes.length > 0) {
    const typed = joinValues(keystrokes);
    // A carriage return is the Enter key.
    invocation.runShell({ ...typed, text: typed.text.replace(/\r|\^M$/g, "\n") });
  }
}

function analyseScreen(invocation: ProgramInvocation): void {
  const [verb, ...rest] = invocation.operands;
  if (invocation.hasOption("-ls -v")) invocation.report(inspects);
  // Options may follow the session name of `-r` or `-x`.
  else if (
    verb &&
    invocation.hasOption("-r -x -R") &&
    !invocation.hasOption("-X") &&
    rest.some(({ text }) => text === "-X")
  )
    invocation.run(["screen", "-S", verb, ...rest]);
  else if (!invocation.hasOption("-X")) {
    const attaches = invocation.hasOption("-r -x -R");
    const onlyDetaches = invocation.hasOption("-d -D") && !invocation.hasOption("-m");
    invocation.report(attaches ? attachesSession : verb && !onlyDetaches ? startsSession : interactive);
    if (!attaches) invocation.run(invocation.operands);
  } else if (verb?.text === "stuff") analyseKeystrokes(invocation, rest);
  else if (verb?.text === "screen" && !/^[-\d]/.test(rest[0]?.text ?? "")) {
    invocation.report(opensTerminal);
    invocation.run(rest);
  } else if (verb?.text === "quit" || verb?.text === "kill")
    invocation.report(endsTerminal, invocation.getOptionValues("-S"));
  else invocation.recordUnknown("shell:unknown.subcommand", { subcommand: verb?.text ?? "" });
}

/** Whether every pattern in `names` ends in an extension other than `format`. */
function isOtherFormat(names: readonly string[], format: string): boolean {
  const extensions = names.map((name) => /\.(\w+)$/.exec(name)?.[1]?.toLowerCase());
  return names.length > 0 && extensions.every((extension) => extension && extension !== format.toLowerCase());
}

/** With `-format` or `-path`, it writes new files and leaves its inputs. */
function analyseMogrify(invocation: ProgramInvocation): void {
  const format = invocation.getOptionValue("-format");
  const directory = invocation.getOptionValue("-path");
  for (const path of invocation.operands) {
    const text = format ? path.text.replace(/(?:\.\w+)?$/, () => `.${format.text}`) : path.text;
    if (directory) invocation.overwrite(directory, invocation.read(path), { wording: "copiesTo" });
    else if (format && path.selection && isOtherFormat(path.selection.names, format.text)) {
      const selection = { roots: path.selection.roots, names: [`*.${format.text}`], filtered: true, isDerived: true };
      invocation.overwrite({ ...path, selection }, invocation.read(path));
    } else if (text === path.text || !path.known || path.selection) invocation.edit(path);
    else invocation.overwrite({ ...path, text }, invocation.read(path));
  }
}

const SOX_EFFECT =
  /^(?:trim|reverse|stats?|gain|norm|vol|fade|rate|channels|remix|speed|tempo|pitch|pad|silence|synth|reverb)$/;

/** The operands are the inputs, the output (`-n` for none) and then any effects. */
function analyseSox(invocation: ProgramInvocation): void {
  const effectIndex = invocation.operands.findIndex(({ text }) => SOX_EFFECT.test(text));
  const paths = invocation.operands.slice(0, effectIndex < 0 ? undefined : effectIndex);
  const output =
    invocation.args[invocation.args.indexOf(paths.at(-1) as Value) + 1]?.text === "-n" ? undefined : paths.pop();
  for (const path of paths) invocation.read(path);
  if (output) invocation.overwrite(output);
  // Some effects write files of their own.
  else invocation.report(runsUnknown);
}

const SEQUENCE_PATTERN = /^[^%$]*%\d*d[^%]*$/;

/** Reads the `-i` values and the leading file operands, and writes the last operand. */
function analyseMediaConverter(invocation: ProgramInvocation): void {
  const tool = invocation.program === "magick" ? invocation.args[0]?.text : undefined;
  if (tool === "identify" || tool === "mogrify") {
    invocation.run(invocation.args);
    return;
  }
  if (tool === "import") invocation.report(capturesScreen);
  for (const path of [
    ...invocation.getOptionValues("-i"),
    ...invocation.operands.slice(0, -1).filter(({ text }) => /\.[a-z]\w{1,4}$/i.test(text)),
  ]) {
    if (/^\w+:\/\//.test(path.text)) invocation.download(path);
    else invocation.read(path, { numbered: SEQUENCE_PATTERN.test(path.text) });
  }
  const output = invocation.operands.at(-1);
  if (output && /^\w+:\/\//.test(output.text)) invocation.upload(output);
  else if (output) {
    // A pattern such as `%d` selects the image muxer, which does not ask.
    const hasPattern = output.text.replace(/\$\{[^${}]*\}/g, "").includes("%");
    const asksFirst = invocation.program === "ffmpeg" && !invocation.hasOption("-y -n") && !hasPattern;
    // With media on stdin, ffmpeg exits instead of asking.
    const readsStdin = invocation.getOptionValues("-i").some(({ text }) => /^(?:-|pipe:0?)$/.test(text));
    const wording = readsStdin ? "writesUnlessExists" : "copiesAfterPrompt";
    invocation.overwrite(output, undefined, {
      wording: asksFirst ? wording : undefined,
      numbered:
        SEQUENCE_PATTERN.test(output.text) && !invocation.args.some(({ text }) => /^-(?:strftime|update)$/.test(text)),
    });
  }
}

export const terminalPrograms: ProgramTable = {
  ed: { options: "-[EGlqrsv] -p|--prompt=", effects: analyseEditor },
  "nano pico": {
    options: "-[ABEIRSacgilmnuvwx] -Q= -T= -r= -o|--operatingdir=cwd -Y|--syntax=",
    effects: analyseEditor,
  },
  emacs: { options: "-nw -[Qq] --batch --script=script -l|--load=script", effects: analyseEditor },
  "gedit kate": { options: "-[bins] -l|--line= -c|--column= -e|--encoding=", effects: analyseEditor },
  "vi vim nvim view ex micro subl hx": {
    options: "-[EemnNRsbpoOdw] -nw -c= --cmd= -u= -S=script --headless --clean",
    effects: analyseEditor,
  },
  "code codium cursor": {
    options:
      "-[nrgdw] -s|--status --show-versions --wait --goto --list-extensions --user-data-dir= --install-extension=name --uninstall-extension=name",
    effects: [
      startsEditor,
      (invocation) => {
        for (const path of invocation.operands)
          invocation.list(invocation.hasOption("-g --goto") ? removePosition(path) : path, { wording: "opensPath" });
      },
    ],
    when: { "--list-extensions -s": inspects, "--install-extension": installs, "--uninstall-extension": changesLocal },
  },
  tmux: {
    options: "-[2uV] -L= -S= -f=use",
    unmodelledOptions: "-f",
    effects: interactive,
    when: { "-V": showsHelp },
    commands: {
      "ls list-sessions list-windows lsw list-panes lsp list-keys list-clients has has-session capture-pane capturep show show-options info":
        {
          options: "-t= -F= -S= -E= -[apJegvsw]",
          effects: [
            inspects,
            (invocation) =>
              void (
                invocation.args.some(({ text }) => /;$|#\(/.test(text)) &&
                invocation.recordUnknown("shell:unknown.code")
              ),
          ],
        },
      "new new-session new-window neww split-window splitw respawn-pane run run-shell": {
        options: "-[dAhvkPb] -s= -n= -t= -c=cwd -x= -y= -l= -p= -e= -F=",
        stopAtOperand: true,
        effects: analyseTmuxPane,
      },
      "send send-keys": {
        options: "-t= -[lR]",
        stopAtOperand: true,
        effects: (invocation) => analyseKeystrokes(invocation, invocation.operands),
      },
      "a at attach attach-session switch-client": { options: "-t= -[dr]", effects: attachesSession },
      "kill-session kill-window kill-pane": {
        options: "-t=name -a",
        effects: endsTerminal,
        when: { "-a": endsProcessesByName },
      },
      "kill-server": endsProcessesByName,
      "detach select-pane select-window select-layout rename-window rename-session resize-pane clear-history":
        acceptAnyOptions(changesLocal),
    },
  },
  screen: {
    options: "-ls|-list -[dDmLrRxXAqUv] -S= -p= -t= -c=use -Logfile=append",
    stopAtOperand: true,
    effects: analyseScreen,
  },
  sox: { options: "-[mn] -v= -r= -c= -b= -t= -e=", otherOptions: "switch", effects: analyseSox },
  "ffmpeg convert magick": {
    options: "-i= -f= -y -n",
    otherOptions: "switch",
    wordOptions: true,
    effects: analyseMediaConverter,
  },
  "ffprobe identify pdfinfo mediainfo": {
    ...defineRead(
      `-v|-loglevel= -i=list -of|-print_format= -show_entries= -select_streams= -show_format -show_streams -hide_banner
      -format= -verbose -ping -meta -box -f= -l= -upw= -opw= --Logfile|--LogFile=overwrite`,
      "list",
    ),
    wordOptions: true,
  },
  mogrify: {
    options:
      "-resize= -format= -quality= -compress= -path= -gravity= -crop= -rotate= -thumbnail= -colorspace= -modulate= -layers= -fuzz= -draw= -fill= -font= -pointsize= -background= -density= -extent= -scale= -auto-orient -monitor -strip",
    wordOptions: true,
    effects: analyseMogrify,
  },
  optipng: { options: "-o= -i= -strip= -preserve -quiet -out=overwrite", operands: "edit" },
  jpegoptim: { options: "-m|--max= -S|--size= -[opqst] --strip-all --all-progressive", operands: "edit" },
  strip: {
    options: "-[dgsx] -o=overwrite",
    effects: (invocation) => {
      for (const path of invocation.operands) invocation[invocation.hasOption("-o") ? "use" : "edit"](path);
    },
  },
  pdftotext: {
    options: "-layout -raw -q -f= -l= -enc=",
    effects: (invocation) => {
      const [input = createLiteral("-"), output] = invocation.operands;
      invocation.read(input);
      invocation.overwrite(output ?? { ...input, text: input.text.replace(/(?:\.pdf)?$/i, ".txt") });
    },
  },
  pandoc: {
    options:
      "-s|--standalone --toc -f|--from= -t|--to= --pdf-engine= -V= -o|--output=overwrite -F|--filter=script -L|--lua-filter=script",
    operands: "read",
  },
};
