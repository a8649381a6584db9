/** A deliberately broken build, and how the suite must catch it. */
export interface Mutant {
  fault: string;
  /** The requirement that it breaks. */
  breaks: string;
  /** The `preflight` command that is broken. The default is the gate. */
  command?: string;
  /** A file under src/, text that occurs there exactly once, and its replacement. */
  edit: [file: string, from: string, to: string];
  /** A case of that requirement, and part of the message of the assertion that must fail in it. */
  caughtBy: [caseId: string, expectedMessage: string];
}

export const RAN = "Whether the action really ran";
export const PROMPTS = "How many native prompts opened";
export const REVIEWS = "How often the reviewer was started";
export const INPUT = "The reviewer's input is wrong";
