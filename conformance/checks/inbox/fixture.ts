import { onLines } from "../../../harness/drivers/lines.ts";
import type { ConfigTable } from "../../../harness/environment/config.ts";
import {
  createEscalatedCommand,
  type ModelScript,
  type ProcessResult,
  runProcess,
  type TestEnvironment,
  TestProcess,
  Tui,
  type UncheckedJson,
} from "../../../harness/index.ts";
import type { TestContext } from "../../scenario/test-case.ts";

/** A little over the list's own delay before a key can answer a newly shown request. */
export const ARMING_WAIT_MS = 1200;

export function configureInbox(
  { environment, target }: TestContext,
  flags: string[] = [],
  config: ConfigTable = {},
): void {
  const command = [process.execPath, target.preflight, "review", "--inbox", ...flags];
  environment.configure({ config: { approvals_reviewer: "command", approvals_reviewer_command: command, ...config } });
}

/** A turn that asks to create the file `name` in the workspace. `name` is also the thread's title. */
export function scriptMarker(environment: TestEnvironment, name: string): ModelScript {
  return environment.model.addScript([createEscalatedCommand(`touch ${name}`)], `Make ${name}`);
}

export function runInboxCommand({ environment, target }: TestContext, ...args: string[]): Promise<ProcessResult> {
  return runProcess(environment, process.execPath, [target.preflight, "inbox", ...args]);
}

/** `preflight inbox` in a pseudo-terminal of 80x24. */
export async function openList(testContext: TestContext): Promise<Tui> {
  const list = new Tui(testContext.environment, process.execPath, { args: [testContext.target.preflight, "inbox"] });
  await list.waitForText("[q]");
  testContext.getScreen = () => list.getScreen();
  return list;
}

/** `preflight inbox watch --json`. */
export class InboxWatch extends TestProcess {
  readonly events: UncheckedJson[] = [];

  static async start({ environment, target }: TestContext): Promise<InboxWatch> {
    const watch = new InboxWatch(environment, process.execPath, [target.preflight, "inbox", "watch", "--json"]);
    onLines(watch.child.stdout, (line) => watch.events.push(JSON.parse(line)));
    await watch.waitFor("the inbox to open", () => watch.stderr.includes("open"));
    return watch;
  }

  get requests(): UncheckedJson[] {
    return this.events.filter((event) => "request" in event);
  }

  /** Resolves with the `review_id` of the request whose command mentions `text`. */
  async waitForRequest(text: string): Promise<string> {
    const findRequest = (): UncheckedJson =>
      this.requests.find(({ request }) => String(request.command).includes(text));
    return (await this.waitFor(`the request for ${text}`, findRequest)).review_id;
  }

  waitForResolution(reviewId: string): Promise<string> {
    const findResolution = (): string | undefined =>
      this.events.find((event) => event.review_id === reviewId && "resolved" in event)?.resolved;
    return this.waitFor("the request to leave the inbox", findResolution);
  }
}
