import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";

/** Arguments for `net.connect`. */
export type SocketAddress = { path: string } | { host: string; port: number };

const UNIX_LISTENING = "00010000";
const TCP_LISTENING = "0A";

function readOrDefault<T>(fallback: T, read: () => T): T {
  try {
    return read();
  } catch {
    // The process has exited or closed the descriptor since it was listed, or the kernel has no IPv6.
    return fallback;
  }
}

function readSocketTable(table: string): string[][] {
  const text = readOrDefault("", () => readFileSync(`/proc/net/${table}`, "utf8"));
  return text.split("\n").map((row) => row.trim().split(/\s+/));
}

/** The sockets on which these processes listen, from Linux's /proc. */
export function listListeners(pids: number[]): SocketAddress[] {
  const descriptors = pids.flatMap((pid) =>
    readOrDefault([], () => readdirSync(`/proc/${pid}/fd`)).map((fd) =>
      readOrDefault("", () => readlinkSync(`/proc/${pid}/fd/${fd}`)),
    ),
  );
  const isOwned = (inode: string | undefined): boolean => descriptors.includes(`socket:[${inode}]`);
  const unix = readSocketTable("unix")
    .filter((row) => row[3] === UNIX_LISTENING && isOwned(row[6]))
    .map((row) => ({ path: row.slice(7).join(" ").replace(/^@/, "\0") }));
  const tcp = Object.entries({ tcp: "127.0.0.1", tcp6: "::1" }).flatMap(([table, host]) =>
    readSocketTable(table)
      .filter((row) => row[3] === TCP_LISTENING && isOwned(row[9]))
      .map((row) => ({ host, port: Number.parseInt(row[1]?.split(":")[1] ?? "", 16) })),
  );
  return [...unix, ...tcp];
}

/**
 * Socket files under `directory`. One that was bound by a relative path, or through /proc, is listed above under that
 * name.
 */
export function listSocketFiles(directory: string): SocketAddress[] {
  return readOrDefault([], () => readdirSync(directory, { withFileTypes: true })).flatMap((entry) => {
    const path = join(directory, entry.name);
    if (entry.isDirectory()) return listSocketFiles(path);
    return entry.isSocket() ? [{ path }] : [];
  });
}
