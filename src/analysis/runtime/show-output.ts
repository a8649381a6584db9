import { defineEffect } from "../model/effects.ts";
import { type Value, WHOLE_ENVIRONMENT } from "../model/value.ts";
import type { Frame } from "./frame.ts";
import { recordEffect } from "./record.ts";

const showsCredential = defineEffect("shell:showsCredential", "high", "secret");
const showsEnvironment = defineEffect("shell:showsEnvironment", "high", "secret");

/** Reports the credentials in output that reaches the conversation or a file. Secret files are reported when read. */
export function reportShownCredentials(frame: Frame, output: Value): void {
  const names = output.taint?.credentials;
  if (!names) return;
  if (names.includes(WHOLE_ENVIRONMENT)) recordEffect(frame, showsEnvironment, []);
  const targets = names
    .filter((name) => name !== WHOLE_ENVIRONMENT)
    .map((name) => ({ type: "name" as const, value: name, resolved: true }));
  if (targets.length > 0) recordEffect(frame, showsCredential, targets);
}
