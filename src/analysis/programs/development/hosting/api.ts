import { changesRemote, deletesRemote, type Effect, readsRemote } from "../../../model/effects.ts";
import { createLiteral, sliceValue, type Value } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { Spec } from "../../../spec/spec.ts";
import { deletesRemoteRef, escalateForMainBranch, forcePushes } from "../git/effects.ts";
import { isMainBranch } from "../git/repository.ts";
import { deletesRepository, grantsAccess, makesPublic, posts } from "./effects.ts";

const COMMENT_ENDPOINT =
  /\/(?:comments|replies|reactions|labels|assignees|requested_reviewers|notes|issues|pulls)(?:\/\d+)?$/;
const COMMENT_MUTATION = /^(?:add\w*(?:Comment|Reply|Reaction|Labelable)|(?:un)?resolveReviewThread)$/;

export function getSiteName(invocation: ProgramInvocation): string {
  return invocation.program === "glab" ? "GitLab" : "GitHub";
}

/** The fields as `name=value`, with the content of `name=@FILE`. */
function parseFields(invocation: ProgramInvocation): Value[] {
  const typedFields = invocation.getOptionValues("--field").map((field) => {
    const separatorIndex = field.text.indexOf("=@");
    if (separatorIndex < 0) return field;
    const content = invocation.read(sliceValue(field, separatorIndex + 2));
    return { ...content, text: `${field.text.slice(0, separatorIndex)}=${content.text}` };
  });
  return [
    ...typedFields,
    ...invocation.getOptionValues("--raw-field"),
    ...invocation.getOptionValues("--input").map((path) => invocation.read(path)),
  ];
}

function analyseGraphql(invocation: ProgramInvocation, fields: readonly Value[]): void {
  const query = fields.find(({ text }) => /^query=|"query"/.test(text)) ?? fields[0] ?? createLiteral("");
  const mutationIndex = query.text.search(/\bmutation\b/);
  if (mutationIndex < 0) {
    if (!query.known && !query.text.includes("{"))
      invocation.recordUnknown("shell:unknown.value", { value: query.text });
    invocation.report(readsRemote);
    return;
  }
  const body = query.text.slice(query.text.indexOf("{", mutationIndex));
  const mutations = [...body.matchAll(/\b(\w{1,80}) ?\(\s*input\b/g)].map((match) => match[1] as string);
  const isDeletion = /\b(?:delete|remove|destroy)[A-Z]/.test(body);
  const isComment = mutations.length > 0 && mutations.every((name) => COMMENT_MUTATION.test(name));
  invocation.report(isDeletion ? deletesRemote : isComment ? posts : changesRemote, mutations, {
    site: getSiteName(invocation),
  });
}

function classifyWrite(method: string, path: string, body: string): Effect {
  if (method === "DELETE")
    return /^(?:repos\/[^/]+|projects|orgs|groups)\/[^/]+$/.test(path) ? deletesRepository : deletesRemote;
  if (/\b(?:private=false|visibility=public)\b/.test(body)) return makesPublic;
  if (/\/(?:collaborators|keys|hooks|members|memberships)(?:\/|$)/.test(path)) return grantsAccess;
  return COMMENT_ENDPOINT.test(path) ? posts : changesRemote;
}

function analyseApiRequest(invocation: ProgramInvocation): void {
  const [endpoint = createLiteral("")] = invocation.operands;
  const fields = parseFields(invocation);
  const method = invocation.getOptionValue("--method") ?? createLiteral(fields.length > 0 ? "POST" : "GET");
  const methodName = method.text.toUpperCase();
  const path = endpoint.text.replace(/^(?:https:\/\/[^/]+)?\/|\?.*$/gs, "").replace(/\/$/, "");
  const body = fields.map(({ text }) => text).join(" ");
  const branch = /\/git\/refs\/heads\/(.+)/.exec(path)?.[1];
  if (!method.known) invocation.recordUnknown("shell:unknown.value", { value: method.text });
  if (path === "graphql") analyseGraphql(invocation, fields);
  else if (methodName === "GET" || methodName === "HEAD") invocation.report(readsRemote, [endpoint]);
  else if (branch && (methodName === "DELETE" || /\bforce=true\b/.test(body))) {
    const effect = methodName === "DELETE" ? deletesRemoteRef : forcePushes;
    invocation.report(isMainBranch(branch) ? escalateForMainBranch(effect) : effect, [endpoint], { branch });
  } else invocation.report(classifyWrite(methodName, path, body), [endpoint], { site: getSiteName(invocation) });
}

export const apiSpec: Spec = {
  options: `-X|--method= -F|--field= -f|--raw-field= -H|--header= --input= --hostname=host -i|--include --paginate --slurp
    -p|--preview= --silent --verbose --cache= -q|--jq= -t|--template=`,
  effects: analyseApiRequest,
};
