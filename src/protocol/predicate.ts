import * as z from "zod/mini";
import { EFFECT_KINDS, RISKS, SANDBOX_LEVELS } from "./levels.ts";

const stringList = z.array(z.string());

const optionalStringList = z.optional(stringList);
const argvList = z.array(stringList.check(z.minLength(1)));

/** The classes of command that a ceiling can name instead of prefixes. */
const COMMAND_CLASSES = ["checks", "reads", "commit"] as const;
export type CommandClass = (typeof COMMAND_CLASSES)[number];

/** The most that a predicate can admit, whatever its code says. An optional list that is absent admits nothing. */
const ceilingSchema = z.strictObject({
  /** Commands that may take further arguments, as far as those are understood. */
  prefixes: argvList,
  folders: stringList,
  /** `host` for the default port, or `host:port`. */
  hosts: stringList,
  branches: stringList,
  cwd: z.string(),
  sandbox: z.enum(SANDBOX_LEVELS),
  risk: z.enum(RISKS),
  effects: z.array(z.enum(EFFECT_KINDS)),
  /** Admits the commands of this class anywhere in `cwd`. */
  class: z.optional(z.enum(COMMAND_CLASSES)),
  /** With the class `reads`, the client program, such as `docker`. */
  service: z.optional(z.string()),
  /** The file name extensions to which further operands are limited, such as `.bak`. Absent, it limits nothing. */
  extensions: optionalStringList,
  /** The one command line that is admitted, character for character. */
  exact: z.optional(z.string()),
  /** Commands that may stand beside the others word for word, such as `cd web` or `tail -20`. */
  companions: z.optional(argvList),
  /** Options that may follow a prefix, besides the ordinary ones of its program. */
  flags: optionalStringList,
  /** `NAME=value`. A command must set these, and may add only inert ones. */
  variables: optionalStringList,
  /** An operator and its target, such as `> /tmp/log` or `2>& 1`. */
  redirections: optionalStringList,
  /** Git remotes that may be pushed to. */
  remotes: optionalStringList,
  /** Single paths outside `folders` that may be touched, but not named as further arguments. */
  paths: optionalStringList,
  /** The directory in which the commands must run, after a `cd`. The default is `cwd`. */
  workdir: z.optional(z.string()),
  /** Digests, by path, of the files that define what the commands do. */
  pins: z.optional(z.record(z.string(), z.string())),
  /** With the `extended` sandbox level, the permissions that are added. */
  permissions: z.optional(z.record(z.string(), z.unknown())),
});
export type Ceiling = z.infer<typeof ceilingSchema>;

/** What `--approval-predicate FILE` loads. */
export const predicateSchema = z.object({
  code: z.string(),
  ceiling: ceilingSchema,
  ttl_seconds: z.number().check(z.positive()),
});
export type Predicate = z.infer<typeof predicateSchema>;

export const suggestionSchema = z.extend(predicateSchema, {
  id: z.string(),
  source: z.enum(["model", "derived"]),
  /** Generated from the ceiling, never from the model's words. */
  label: z.string(),
  explanation: z.string(),
  /** The model's own words about its code. Unverified. */
  model_explanation: z.optional(z.string()),
});
export type Suggestion = z.infer<typeof suggestionSchema>;
