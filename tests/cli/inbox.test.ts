import { readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { quote } from "shlex";
import { describe, expect, test } from "vitest";
import { ARMING_WAIT_MS, InboxWatch, openList, runInboxCommand } from "../../conformance/checks/inbox/fixture.ts";
import { KEYS, runProcess, TestProcess, Tui, waitUntil, withTestEnvironment } from "../../harness/index.ts";
import { waitForAnswer } from "../../src/inbox/wait-for-answer.ts";
import { explain } from "../../src/index.ts";
import { PREFLIGHT } from "./preflight.ts";

function withInbox(callback, options = {}) {
  return withTestEnvironment(options, (environment) => {
    const { workspace: cwd, home } = environment;
    const review = async (id, command = "git fetch", fields = {}, flags = []) => {
      const request = { tool: "shell", command: ["bash", "-lc", command] };
      const document = { version: 1, review_id: id, cwd, request, report: explain(command, { cwd, home }), ...fields };
      const args = [PREFLIGHT, "review", "--inbox", ...flags];
      return JSON.parse(
        (await runProcess(environment, process.execPath, args, { stdin: JSON.stringify(document) })).stdout,
      );
    };
    const spool = join(environment.codexHome, "preflight-inbox");
    return callback({ environment, target: { preflight: PREFLIGHT }, review, spool });
  });
}

async function openPlainInbox({ environment }, args = ["--format", "plain"]) {
  const inbox = Object.assign(new TestProcess(environment, process.execPath, [PREFLIGHT, "inbox", ...args]), {
    output: "",
  });
  inbox.child.stdout.setEncoding("utf8").on("data", (text) => (inbox.output += text));
  await inbox.waitFor("the inbox to open", () => inbox.output);
  return inbox;
}

describe.concurrent("the inbox", () => {
  test("with 50 requests and two inboxes that answer all at once, each request gets exactly one answer", () =>
    withInbox(async (context) => {
      const inboxes = [await openPlainInbox(context), await openPlainInbox(context)];
      const ids = Array.from({ length: 50 }, (_, index) => `t${index}`);
      const responses = Promise.all(ids.map((id) => context.review(id, "git fetch", { thread_title: id })));
      for (const inbox of inboxes) await inbox.waitFor("50 requests", () => inbox.output.includes("Request 50:"));
      for (const [index, inbox] of inboxes.entries()) {
        const answers = [...inbox.output.matchAll(/^Request (\d+):.*title: (t\d+)$/gm)].map(
          ([, number, id]) => `d ${number} ${id} by ${index}\n`,
        );
        inbox.child.stdin.end((index ? answers.toReversed() : answers).join(""));
      }
      const rationales = (await responses).map(({ rationale }) => rationale);
      expect(rationales.map((rationale) => rationale.split(" ")[0])).toEqual(ids);
      for (const [index, inbox] of inboxes.entries()) {
        await waitUntil("the inbox to end", () => inbox.exit);
        const lostCount = rationales.filter((rationale) => !rationale.endsWith(`by ${index}`)).length;
        expect(inbox.output.match(/Your answer was not used/g) ?? []).toHaveLength(lostCount);
      }
      expect(readdirSync(context.spool)).toEqual([]);
    }));

  test("the plain form follows preflight.toml, in its language, with untrusted text escaped", () =>
    withInbox(
      async (context) => {
        const inbox = await openPlainInbox(context, []);
        const fields = { report: undefined, thread_title: "a\nAnfrage 2: \x1b[2J" };
        const response = context.review("r", "echo '\x1b]0;x\x07'", fields);
        await inbox.waitFor("the request", () => inbox.output.includes("y 1"));
        inbox.child.stdin.write("y 2\r\nyes\r\ny 1 please\r\n  a 1 \r\n");
        expect((await response).decision).toBe("approved_for_session");
        expect(inbox.output).toContain("Titel: a\\u{A}Anfrage 2: \\u{1B}[2J");
        expect(inbox.output).toMatch(/^Risiko: NIEDRIG$[\s\S]*Anfrage 2 ist nicht offen/m);
        expect(inbox.output.replaceAll("\n", "")).not.toMatch(/[\p{Cc}┃]/u);
      },
      { settings: { format: "plain", locale: "de" } },
    ));

  test("the list rings, fits 80x24, scrolls to the end of a long command, and takes no key from a paste", () =>
    withInbox(async (context) => {
      const list = await openList(context);
      let bellCount = 0;
      list.terminal.onBell(() => bellCount++);
      const response = context.review("r", `${"echo 长行\n".repeat(40)}echo '\x1b[2J' ${"x".repeat(200)} END`);
      await list.waitForText(/Lines 1-[\s\S]*\[q\] quit/);
      expect(list.getScreen()).toMatch(/^Pending approvals: 1\n› LOW[\s\S]*\[q\] quit$/);
      list.press("    ");
      await list.waitForText("END");
      expect(list.getScreen()).toContain("echo '\\u{1B}[2J'");
      await sleep(ARMING_WAIT_MS);
      list.press("\x1b[200~yay\x1b[201~");
      await list.waitForText("Key ignored");
      list.press("d");
      await list.waitForText("Esc: back");
      list.press("\x1b");
      await list.waitForText("[d] deny");
      await sleep(ARMING_WAIT_MS);
      list.press("d");
      await list.waitForText("Esc: back");
      list.press(`way to long${"\x1b[D".repeat(5)}o${KEYS.enter}`);
      expect([await response, bellCount]).toEqual([{ decision: "denied", rationale: "way too long" }, 1]);
      list.press(KEYS.interrupt);
      await waitUntil("the list to end", () => list.exit);
      expect([list.exit.code, list.terminal.buffer.active.type, readdirSync(context.spool)]).toEqual([0, "normal", []]);
    }));

  test("a suspended list restores the terminal and is not waited for, and takes keys again after fg", () =>
    withInbox(async ({ environment, review }) => {
      const shell = new Tui(environment, "bash", { args: ["--norc", "-i"] });
      shell.press(`node ${quote(PREFLIGHT)} inbox${KEYS.enter}`);
      await shell.waitForText("[q]");
      shell.press("\x1a");
      await shell.waitForText("Stopped");
      expect([shell.terminal.buffer.active.type, await review("r")]).toEqual(["normal", { decision: "ask" }]);
      shell.press(`fg${KEYS.enter}`);
      await shell.waitForText("[q]");
      const response = review("r");
      await shell.waitForText("git fetch");
      await sleep(ARMING_WAIT_MS);
      shell.press("y");
      expect((await response).decision).toBe("approved");
      shell.press("q");
      await shell.waitForText("Stopped");
    }));

  test("a spool that can't be read leaves the decision to --otherwise", () =>
    withInbox(async ({ environment, review, spool }) => {
      environment.write(spool, "");
      const rationale = expect.stringContaining("The inbox is not used: ENOTDIR");
      expect(await review("r")).toEqual({ decision: "ask", rationale });
      expect(await review("r", "ls", {}, ["--otherwise", "denied"])).toEqual({ decision: "denied", rationale });
    }));

  test("an entry in a format that the inbox can't list is withdrawn at once", () =>
    withInbox(async (context) => {
      await InboxWatch.start(context);
      const entry = { request: { version: 2, review_id: "r" }, expiresAt: Date.now() + 20_000 };
      expect(await waitForAnswer(context.spool, entry, new AbortController().signal)).toBe("withdrawn");
    }));

  test("a request without writable_roots is checked against the config, through symlinks too", () =>
    withInbox(async (context) => {
      const { environment, review } = context;
      await InboxWatch.start(context);
      symlinkSync(environment.home, join(environment.outside, "link"));
      const refusal = { decision: "ask", rationale: expect.stringContaining("The inbox is not used") };
      expect(await review("r", "ls", { cwd: environment.home })).toEqual(refusal);
      expect(await review("r", "ls", { writable_roots: [join(environment.outside, "link")] })).toEqual(refusal);
      for (const config of [
        { sandbox_mode: "danger-full-access" },
        { sandbox_workspace_write: { writable_roots: ["~"] } },
        { permissions: { wide: { filesystem: { ":root": "write" } } } },
      ]) {
        environment.configure({ config });
        expect(await review("r")).toEqual(refusal);
      }
    }));

  test("with no deadline, --timeout-ms applies, and --otherwise decides an unanswered request", () =>
    withInbox(async (context) => {
      await InboxWatch.start(context);
      const response = await context.review("r", "ls", {}, ["--timeout-ms", "300", "--otherwise", "denied"]);
      expect(response).toEqual({ decision: "denied", rationale: "Nobody answered in the inbox in time." });
    }));

  test("the spool is private, a shared id answers nothing, and deleting the spool ends the inbox", () =>
    withInbox(async (context) => {
      const watch = await InboxWatch.start(context);
      const responses = Promise.all([context.review("same"), context.review("same")]);
      await watch.waitFor("both requests", () => watch.requests.length === 2);
      const paths = [context.spool, ...readdirSync(context.spool).map((name) => join(context.spool, name))];
      expect(paths.map((path) => statSync(path).mode & 0o077)).toEqual([0, 0, 0, 0, 0, 0]);
      const stderr = expect.stringContaining("2 pending requests");
      expect(await runInboxCommand(context, "approve", "same")).toMatchObject({ code: 2, stderr });
      rmSync(context.spool, { recursive: true });
      expect((await responses).map(({ decision }) => decision)).toEqual(["ask", "ask"]);
      expect((await waitUntil("the watch to end", () => watch.exit)).code).toBe(2);
      expect(watch.stderr).toContain("was deleted");
    }));

  test("the example notifier announces each request once, and fails if it can't", () =>
    withInbox(async ({ environment }) => {
      const report = explain("rm -r '<b>'");
      const stdin = `${JSON.stringify({ review_id: "r", report })}\n{"review_id":"r","resolved":"denied"}\n`;
      const notifier = join(process.cwd(), "examples/notifier.ts");
      const { stdout } = await runProcess(environment, process.execPath, [notifier, "echo"], { stdin });
      expect(stdout).toMatch(/^Codex: high risk Deletes \S*&#60;b>.*\(r\)\n$/);
      const missingProgram = join(environment.bin, "missing");
      expect((await runProcess(environment, process.execPath, [notifier, missingProgram], { stdin })).code).toBe(1);
    }));

  test.for([
    ["approve", "takes one ID"],
    ["approve a --reason b", "--reason does not apply"],
    ["watch", "needs --json"],
    ["allow a", "unknown subcommand"],
    ["--locale en", "needs a terminal"],
  ])("inbox %s is refused", ([args, message]) =>
    withInbox(async (context) => {
      const result = await runInboxCommand(context, ...args.split(" "));
      expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
    }),
  );
});
