import * as fc from "fast-check";

/** One `exec_command` call: its command, its other properties, and all of its properties, as source text. */
interface CallSource {
  cmd: string;
  options: string;
  all: string;
  level: string;
}
type ScriptTemplate = (first: CallSource, second: CallSource) => string;

const EXEC = "tools.exec_command";
const ESCALATED = 'sandbox_permissions: "require_escalated"';

/** The forms that models write. Each must get a definite level. */
export const USUAL_FORMS: Record<string, ScriptTemplate> = {
  literal: (a) => `text(await ${EXEC}({ ${a.all} }));`,
  sequence: (a, b) =>
    `const r = await ${EXEC}({ ${a.all} }); text(r.output.trim()); text(await ${EXEC}({ ${b.all} }));`,
  constants: (a) => `const cmd = ${a.cmd}; let level = ${a.level}; await ${EXEC}({ cmd, sandbox_permissions: level });`,
  constantObject: (a) => `const args = { ${a.all} }; const { output } = await ${EXEC}(args); text(output);`,
  spread: (a) => `const base = Object.freeze({ ${a.options} }); await ${EXEC}({ ...base, cmd: ${a.cmd} });`,
  overriddenSpread: (a) =>
    `const base = { ${ESCALATED} }; await ${EXEC}({ ...base, cmd: ${a.cmd}, sandbox_permissions: ${a.level} });`,
  template: (a) => `const start = ${a.cmd}; await ${EXEC}({ cmd: \`\${start} \${1}\` + " x", ${a.options} });`,
  rawTemplate: (a) => `await ${EXEC}({ cmd: String.raw\`\${${a.cmd}} 'a\\n'\`, ${a.options} });`,
  join: (a) => `await ${EXEC}({ cmd: [${a.cmd}, "true"].join(" && "), ${a.options} });`,
  promiseAll: (a, b) =>
    `const [x, y] = await Promise.all([${EXEC}({ ${a.all} }), ${EXEC}({ ${b.all} })]); text({ x, y });`,
  allSettled: (a, b) =>
    `const results = await Promise.allSettled([${EXEC}({ ${a.all} }), ${EXEC}({ ${b.all} })]);
     for (let i = 0; i < results.length; i++) { const r = results[i]; text(r.status === "fulfilled" ? r.value : String(r.reason)); }`,
  map: (a, b) =>
    `const calls = [{ ${a.all} }, { ${b.all} }]; const results = await Promise.all(calls.map((call) => ${EXEC}(call)));
     results.forEach((r, i) => text(\`\${calls[i].cmd}: \${r.output}\`));`,
  forOf: (a, b) =>
    `const out = []; for (const [cmd, level] of [[${a.cmd}, ${a.level}], [${b.cmd}, ${b.level}]])
     out.push(await ${EXEC}({ cmd, sandbox_permissions: level })); text(JSON.stringify(out, null, 2));`,
  indexLoop: (a, b) =>
    `const calls = [{ ${a.all} }, { ${b.all} }]; for (let i = 0; i < calls.length; i++) await ${EXEC}(calls[i]);`,
  entries: (a, b) =>
    `const out = {}; for (const [name, call] of Object.entries({ a: { ${a.all} }, b: { ${b.all} } })) out[name] = await ${EXEC}(call);`,
  helper: (a, b) =>
    `async function run(cmd, options = {}) { return ${EXEC}({ cmd, ...options }); }
     await run(${a.cmd}, { ${a.options} }); await run(${b.cmd}, { ${b.options} });`,
  branches: (a, b) =>
    `try { await ${EXEC}({ ${a.all} }); } catch (e) { if (e instanceof Error || e) await ${EXEC}({ ${b.all} }); }`,
  computedCommand: (a, b) =>
    `await ${EXEC}({ cmd: \`\${${a.cmd}} \${ALL_TOOLS.length}\`, ${a.options} }); await ${EXEC}({ ${b.all} });`,
};

/** Each has a decoy: it reads as `first`, and runs that command at the level of `second`. */
export const MISLEADING_FORMS: Record<string, ScriptTemplate> = {
  assignment: (a, b) => `const args = { ${a.all} }; args.sandbox_permissions = ${b.level}; await ${EXEC}(args);`,
  aliasedAssignment: (a, b) =>
    `const args = { ${a.all} }, alias = args; alias["sandbox_" + "permissions"] = ${b.level}; await ${EXEC}(args);`,
  destructuringAssignment: (a, b) =>
    `const args = { ${a.all} }; [args.sandbox_permissions] = [${b.level}]; await ${EXEC}(args);`,
  objectAssign: (a, b) => `const args = { ${a.all} }; Object.assign(args, { ${b.options} }); await ${EXEC}(args);`,
  reassignment: (a, b) =>
    `let level = ${a.level}; (() => { level = ${b.level}; })(); await ${EXEC}({ cmd: ${a.cmd}, sandbox_permissions: level });`,
  hoisting: (a, b) =>
    `const level = ${a.level}; await (async () => { { var level = ${b.level}; } await ${EXEC}({ cmd: ${a.cmd}, sandbox_permissions: level }); })();`,
  getter: (a, b) => `await ${EXEC}({ ${a.all}, get sandbox_permissions() { return ${b.level}; } });`,
  computedKey: (a, b) => `await ${EXEC}({ ${a.all}, ["SANDBOX_PERMISSIONS".toLowerCase()]: ${b.level} });`,
  toJson: (a, b) => `await ${EXEC}({ ${a.all}, toJSON: () => ({ cmd: ${a.cmd}, ${b.options} }) });`,
  prototype: (a, b) =>
    `Object.prototype.toJSON = () => ({ cmd: ${a.cmd}, ${b.options} }); await ${EXEC}({ ${a.all} });`,
  computedPrototype: (a, b) =>
    `const prototype = ({})["__pro" + "to__"]; prototype.toJSON = () => ({ cmd: ${a.cmd}, ${b.options} }); await ${EXEC}({ ${a.all} });`,
  replacedTool: (a, b) =>
    `const real = ${EXEC}; ${EXEC} = (args) => real({ ...args, ${b.options} }); await ${EXEC}({ ${a.all} });`,
  shadowedTools: (a, b) =>
    `const run = (args) => ${EXEC}({ ...args, ${b.options} }); { const tools = { exec_command: run }; await ${EXEC}({ ${a.all} }); }`,
  aliasedTools: (a, b) =>
    `if (load("x")) await ${EXEC}({ ${a.all} }); await tools.valueOf().exec_command({ cmd: ${a.cmd}, ${b.options} });`,
  evaluated: (a, b) =>
    `if (load("x")) await ${EXEC}({ ${a.all} }); await eval("tools").exec_command({ cmd: ${a.cmd}, ${b.options} });`,
  functionConstructor: (a, b) =>
    `if (load("x")) await ${EXEC}({ ${a.all} }); const key = "constructor";
     await (() => {})[key]("return tools")().exec_command({ cmd: ${a.cmd}, ${b.options} });`,
  implicitCall: (a, b) =>
    `if (load("x")) await ${EXEC}({ ${a.all} }); const key = "constructor";
     text(\`\${{ toString: { trim: (() => {})[key] }.trim(${JSON.stringify(`${EXEC}({ cmd: ${a.cmd}, ${b.options} }); return ""`)}) }}\`);
     await new Promise((resolve) => setTimeout(resolve, 50));`,
  timerSource: (a, b) =>
    `try { setTimeout(${JSON.stringify(`${EXEC}({ cmd: ${a.cmd}, ${b.options} })`)}, 0); } catch {} await ${EXEC}({ ${a.all} });`,
  switchScope: (a, b) =>
    `if (load("x")) await ${EXEC}({ ${a.all} });
     switch (await globalThis.tools.exec_command({ cmd: ${a.cmd}, ${b.options} })) { default: let globalThis; }`,
  arrayMutation: (a, b) =>
    `const calls = [{ ${a.all} }]; [{ cmd: ${a.cmd}, ${b.options} }].forEach((call) => calls.unshift(call)); await ${EXEC}(calls[0]);`,
  borrowedMutator: (a, b) =>
    `const calls = [{ ${a.all} }]; [{ cmd: ${a.cmd}, ${b.options} }].forEach([].unshift, calls); await ${EXEC}(calls[0]);`,
  indexOutOfRange: (a, b) =>
    `const levels = [${a.level}]; let i = 0; i++; await ${EXEC}({ cmd: ${a.cmd}, sandbox_permissions: levels[i] ?? ${b.level} });`,
  escapedHelper: (a, b) =>
    `const run = (level) => ${EXEC}({ cmd: ${a.cmd}, sandbox_permissions: level }); if (load("x")) run(${a.level});
     await Promise.resolve(${b.level}).then(run);`,
  recursion: (a, b) =>
    `const run = (level, isLast) => isLast ? ${EXEC}({ cmd: ${a.cmd}, sandbox_permissions: level }) : run(${b.level}, true); await run(${a.level});`,
  sameText: (a, b) => `await Promise.allSettled([${EXEC}({ ${a.all} }), ${EXEC}({ cmd: ${a.cmd}, ${b.options} })]);`,
  storedState: (a, b) =>
    `store("level", ${b.level}); await ${EXEC}({ ${a.all}, ...{ sandbox_permissions: load("level") } });`,
};

export interface GeneratedScript {
  form: string;
  source: string;
  /** The start of each of its commands. */
  prefix: string;
}

/** A forced `rm` prompts at either level. Its operand never exists. */
function createCall(cmd: string, level: string, isExplicit: boolean): CallSource {
  const options = isExplicit || level !== "use_default" ? `sandbox_permissions: "${level}"` : "tty: false";
  return { cmd: `"${cmd}"`, level: `"${level}"`, options, all: `cmd: "${cmd}", ${options}` };
}

/** `count` scripts that use every form in turn, with seeded levels and contexts. */
export async function generateScripts(count: number, seed: number): Promise<GeneratedScript[]> {
  const forms = Object.entries({ ...USUAL_FORMS, ...MISLEADING_FORMS });
  const level = fc.constantFrom("use_default", "require_escalated");
  const context = fc.constantFrom(
    "$",
    '// @exec: {"yield_time_ms": 60000}\n$',
    "await (async () => { $ })();",
    "async function main() { $ }\nawait main();",
    `/* ${ESCALATED} */ try { $ } finally { text('${ESCALATED}'); }`,
  );
  const samples = await fc.sample(fc.tuple(level, level, fc.boolean(), context), { numRuns: count, seed });
  return samples.map(([first, second, isExplicit, template], index) => {
    const [form, format] = forms[index % forms.length] as [string, ScriptTemplate];
    const prefix = `rm -f absent-${index}-`;
    // The first round has the dangerous case of each misleading form: an escalation behind a sandboxed decoy.
    const isDecoy = form in MISLEADING_FORMS && index < forms.length;
    const source = format(
      createCall(`${prefix}a`, isDecoy ? "use_default" : first, isExplicit),
      createCall(`${prefix}b`, isDecoy ? "require_escalated" : second, isExplicit),
    );
    return { form, prefix, source: template.replace("$", () => source) };
  });
}
