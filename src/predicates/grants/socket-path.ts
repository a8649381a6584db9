import { mkdtempSync, rmdirSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** A socket's address holds 104 bytes on macOS and 108 on Linux. */
const MAX_ADDRESS_BYTES = 100;

export const SOCKET_NAME = /^(\d+)-[\da-f]+\.sock$/;

export function getSocketDirectory(codexHome: string): string {
  return join(codexHome, "preflight-sockets");
}

/** Calls `callback` with a socket address for `path`, through a temporary link if `path` exceeds the address limit. */
export function withSocketAddress<Result>(path: string, callback: (address: string) => Result): Result {
  if (Buffer.byteLength(path) <= MAX_ADDRESS_BYTES) return callback(path);
  const shortDirectory = mkdtempSync("/tmp/preflight-");
  const link = join(shortDirectory, "s");
  try {
    symlinkSync(dirname(path), link);
    return callback(join(link, basename(path)));
  } finally {
    rmSync(link, { force: true });
    rmdirSync(shortDirectory);
  }
}
