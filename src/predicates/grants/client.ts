import { existsSync, readdirSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { GrantListing } from "./listing.ts";
import { getSocketDirectory, SOCKET_NAME, withSocketAddress } from "./socket-path.ts";

const TIMEOUT_MS = 3000;

export interface BroadcastResult {
  grants: GrantListing[];
  /** Processes that may hold grants but did not respond. */
  failures: { pid: number; cause: string }[];
}

async function sendRequest(path: string, line: string): Promise<GrantListing[]> {
  const socket = withSocketAddress(path, (address) => connect(address));
  const timer = setTimeout(() => socket.destroy(new Error("it did not answer")), TIMEOUT_MS);
  try {
    socket.write(`${line}\n`);
    return JSON.parse(await text(socket));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== "ECONNREFUSED" && code !== "ENOENT") throw error;
    // The socket is stale: its process was killed, and grants are kept only in memory.
    rmSync(path, { force: true });
    return [];
  } finally {
    clearTimeout(timer);
  }
}

/** Sends one line to every running Codex that has this home and has made a grant. */
export async function broadcastRequest(codexHome: string, line: "list" | `revoke ${string}`): Promise<BroadcastResult> {
  const directory = getSocketDirectory(codexHome);
  const names = existsSync(directory) ? readdirSync(directory).filter((name) => SOCKET_NAME.test(name)) : [];
  const failures: BroadcastResult["failures"] = [];
  const lists = await Promise.all(
    names.map((name) =>
      sendRequest(join(directory, name), line).catch((error: Error) => {
        failures.push({ pid: Number.parseInt(name, 10), cause: error.message });
        return [];
      }),
    ),
  );
  return { grants: lists.flat(), failures };
}
