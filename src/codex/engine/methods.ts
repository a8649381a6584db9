import type * as Codex from "../generated/protocol.d.ts";

/**
 * Every method that this project calls, sends or hooks, by the protocol union that defines it. Only these compile, and
 * `preflight patch check` looks for the same ones in another release.
 */
export const USED_METHODS = {
  ClientRequest: [
    "account/login/start",
    "config/batchWrite",
    "config/mcpServer/reload",
    "config/read",
    "config/value/write",
    "configRequirements/read",
    "hooks/list",
    "initialize",
    "remoteControl/enable",
    "review/start",
    "skills/config/write",
    "thread/archive",
    "thread/delete",
    "thread/environment/attach",
    "thread/fork",
    "thread/inject_items",
    "thread/list",
    "thread/read",
    "thread/resume",
    "thread/sample",
    "thread/sample/cancel",
    "thread/settings/update",
    "thread/start",
    "thread/unsubscribe",
    "turn/interrupt",
    "turn/settings/update",
    "turn/start",
    "turn/steer",
  ],
  ServerRequest: [
    "item/commandExecution/requestApproval",
    "item/fileChange/requestApproval",
    "item/permissions/requestApproval",
    "item/tool/requestUserInput",
    "mcpServer/elicitation/request",
  ],
  ServerNotification: [
    "configWarning",
    "hook/completed",
    "item/agentMessage/delta",
    "item/autoApprovalReview/started",
    "item/commandExecution/outputDelta",
    "item/completed",
    "item/reasoning/summaryTextDelta",
    "item/reasoning/textDelta",
    "item/started",
    "rawResponse/completed",
    "rawResponseItem/completed",
    "serverRequest/resolved",
    "thread/closed",
    "thread/name/updated",
    "thread/settings/updated",
    "thread/tokenUsage/updated",
    "turn/completed",
    "turn/started",
    "warning",
  ],
} as const satisfies {
  ClientRequest: Codex.ClientRequest["method"][];
  ServerRequest: Codex.ServerRequest["method"][];
  ServerNotification: Codex.ServerNotification["method"][];
};

export type ClientMethod = (typeof USED_METHODS.ClientRequest)[number];
export type ServerMethod = (typeof USED_METHODS.ServerRequest)[number];
export type NotificationMethod = (typeof USED_METHODS.ServerNotification)[number];
export type RequestMethod = ClientMethod | ServerMethod;

/** The generated types don't link a method to its result. A result that nothing reads needs no entry. */
interface ResultsByMethod {
  "config/batchWrite": Codex.ConfigWriteResponse;
  "config/read": Codex.ConfigReadResponse;
  "config/value/write": Codex.ConfigWriteResponse;
  "configRequirements/read": Codex.ConfigRequirementsReadResponse;
  "hooks/list": Codex.HooksListResponse;
  initialize: Codex.InitializeResponse;
  "thread/fork": Codex.ThreadForkResponse;
  "thread/list": Codex.ThreadListResponse;
  "thread/read": Codex.ThreadReadResponse;
  "thread/resume": Codex.ThreadResumeResponse;
  "thread/sample": Codex.ThreadSampleResponse;
  "thread/start": Codex.ThreadStartResponse;
  "turn/settings/update": Codex.TurnSettingsUpdateResponse;
  "turn/start": Codex.TurnStartResponse;
  "turn/steer": Codex.TurnSteerResponse;
  "item/commandExecution/requestApproval": Codex.CommandExecutionRequestApprovalResponse;
  "item/fileChange/requestApproval": Codex.FileChangeRequestApprovalResponse;
  "item/permissions/requestApproval": Codex.PermissionsRequestApprovalResponse;
  "item/tool/requestUserInput": Codex.ToolRequestUserInputResponse;
  "mcpServer/elicitation/request": Codex.McpServerElicitationRequestResponse;
}

type ParamsByMethod = {
  [Entry in Codex.ClientRequest | Codex.ServerRequest | Codex.ServerNotification as Entry["method"]]: Entry["params"];
};

type KeyOfAnyMember<Union> = Union extends unknown ? keyof Union : never;

/** Lets a field be read from a union in which only some members have it; in the others it is `undefined`. */
export type WithAllKeys<Union, Key extends PropertyKey = KeyOfAnyMember<Union>> = Union extends object
  ? Union & { [Absent in Exclude<Key, keyof Union>]?: undefined }
  : Union;

export type MethodParams<Method extends RequestMethod | NotificationMethod> = WithAllKeys<ParamsByMethod[Method]>;

export type MethodResult<Method extends RequestMethod> = Method extends keyof ResultsByMethod
  ? ResultsByMethod[Method]
  : object;

/** Sends a request and resolves with its result. `params` may be omitted only for a method that takes none. */
export type CallMethod<Allowed extends RequestMethod = ClientMethod> = <Method extends Allowed>(
  method: Method,
  ...params: undefined extends MethodParams<Method> ? [params?: MethodParams<Method>] : [params: MethodParams<Method>]
) => Promise<MethodResult<Method>>;
