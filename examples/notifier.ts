// Raises a desktop notification for each request in the inbox. The arguments are the program that shows it:
//   preflight inbox watch --json | node notifier.ts notify-send --
import { execFileSync } from "node:child_process";
import { createInterface } from "node:readline";
import type { ReviewRequest } from "codex-preflight";

const [program = "echo", ...args] = process.argv.slice(2);

for await (const line of createInterface({ input: process.stdin })) {
  const event = JSON.parse(line) as ReviewRequest | { review_id: string; resolved: string };
  if ("resolved" in event) continue;
  // The text is untrusted: it goes through no shell, and notification servers would read its markup.
  const body = `${event.report?.summary} (${event.review_id})`.replace(/[<&]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  // An error ends the notifier, and with it the watch, so that no request waits unannounced.
  execFileSync(program, [...args, `Codex: ${event.report?.risk} risk`, body], {
    stdio: ["ignore", "inherit", "inherit"],
  });
}
