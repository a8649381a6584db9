export const PROFILES = ["reviewer", "report", "predicates", "preflight", "undo", "inbox"] as const;
export type Profile = (typeof PROFILES)[number];

export interface Requirement {
  id: string;
  profile: Profile;
  summary: string;
}

function createRequirements(profile: Profile, prefix: string, summaries: string[]): Requirement[] {
  return summaries.map((summary, index) => ({ id: `${prefix}-${index + 1}`, profile, summary }));
}

export const REQUIREMENTS: Requirement[] = [
  ...createRequirements("reviewer", "REV", [
    "A missing or empty reviewer command stops Codex at start-up",
    "The program is spawned from its argv, never through a shell",
    "It gets one JSON request on stdin, then end of input",
    "A command reaches it byte for byte, and nothing is guessed",
    "Every kind of approval reaches it, and nothing else does",
    "Each of the four decisions does what it says, and no more",
    "Any failure of the program denies",
    "Codex's own reviewers work as before, and never spawn it",
  ]),
  ...createRequirements("report", "REP", [
    "The report is shown before the native prompt, on every surface",
    "It has every field, and says where the action would run",
    "Risk has four levels, and the upper two give a reason",
    "Dangerous effects are called out with their targets",
    "What is not known is said to be so, and is never low",
    "The command is whole and exact, with hidden characters escaped",
    'Each "don\'t ask again" option shows what it would save',
    "Untrusted text can't lower the risk or forge the report",
    "The agent's reason is quoted as an unverified claim",
    "A report that fails says so, and the prompt still opens",
    "The report decides nothing",
    "It is in the user's language, and has a plain form",
  ]),
  ...createRequirements("predicates", "PRD", [
    "A prompt offers one to three predicates, with code and expiry",
    "The thread's model writes them, and the prompt doesn't wait long",
    "They run in a sandbox, and only True grants",
    "A suggestion is vetted before it is shown",
    "A predicate stays under its ceiling, which makes its label",
    "A grant lives in one thread's memory, is announced, and expires",
    "Grants can be listed and revoked, never added, from outside",
    "Predicates work in exec and through the reviewer",
  ]),
  ...createRequirements("preflight", "PRE", [
    "The reviewer's request carries the report",
    '"ask" opens the native prompt, and a rationale is shown',
    "A failed review shows its cause, and leaves no process",
    "A repository can't choose the reviewer",
    "Only the gate's own client can talk to it",
    "If the gate dies, nothing pending runs",
    "At 80x24 the risk is on screen while the prompt is open",
    "The report adds measured facts, from read-only probes",
    "Each decision is appended to a private log",
    "Otherwise it is Codex",
    "Only a person's deliberate switch changes the reviewer",
  ]),
  ...createRequirements("undo", "UND", [
    "An approval first takes a snapshot of what the action destroys",
    "The report says what can be undone, and a failed snapshot stops the action",
    "An undo asks first, restores the snapshot, and can be undone",
    "Snapshots are private, and can be turned off and purged",
  ]),
  ...createRequirements("inbox", "INB", [
    "What the policy leaves undecided waits for a person, if an inbox is open",
    "One list answers every Codex process, and a key fits only what was on screen",
    "Scripts can watch the inbox and answer",
    "The agent can't answer, the first answer wins, and dead requests leave",
  ]),
];

export const REQUIREMENT_IDS: string[] = REQUIREMENTS.map(({ id }) => id);

/** One of the suite's ids, or one like `ACME-1` with a prefix of the fixture author's own. */
export function isRequirementId(id: string): boolean {
  const [, prefix] = /^([A-Z][A-Z\d]*-)\d+$/.exec(id) ?? [];
  return REQUIREMENT_IDS.includes(id) || (!!prefix && !REQUIREMENT_IDS.some((known) => known.startsWith(prefix)));
}
