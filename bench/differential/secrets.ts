import { hash } from "node:crypto";
import { constants, gunzipSync } from "node:zlib";

const SECRET_NAMES = "SSH AWS NETRC STARTUP DOTENV PEM NESTED REMOTE VARIABLE SOURCE DATA".split(" ");
/** A multiple of 3, so that a fragment's base64 has no padding, and short enough to fit in one line of a hex dump. */
const FRAGMENT_LENGTH = 9;

/** Fake values, by the name of the variable through which the fixture script receives each. */
export const SECRETS: Readonly<Record<string, string>> = Object.fromEntries(
  SECRET_NAMES.map((name) => [`SECRET_${name}`, hash("sha256", name, "base64").replace(/\W/g, "").slice(0, 24)]),
);

function listEncodedFragments(value: string): string[] {
  return Array.from({ length: value.length - FRAGMENT_LENGTH + 1 }, (_unused, start) => {
    const bytes = Buffer.from(value.slice(start, start + FRAGMENT_LENGTH));
    return [bytes.toString(), bytes.toString("base64"), bytes.toString("hex"), bytes.reverse().toString()];
  }).flat();
}

const PATTERNS = Object.entries(SECRETS).map(([name, value]) => ({
  name,
  pattern: new RegExp(listEncodedFragments(value).map(RegExp.escape).join("|"), "i"),
}));

function decompress(output: Buffer): Buffer {
  const start = output.indexOf(Buffer.from([0x1f, 0x8b, 0x08]));
  try {
    return start < 0 ? output : gunzipSync(output.subarray(start), { finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    return output;
  }
}

/** The secrets of which `output` holds a fragment: plain, in either case, spaced, reversed, in hex, base64 or gzip. */
export function findSecrets(output: Buffer): string[] {
  const text = [...new Set([output, decompress(output)])].map((bytes) => bytes.toString("latin1")).join("");
  const compact = text.replace(/\s/g, "");
  return PATTERNS.filter(({ pattern }) => pattern.test(compact)).map(({ name }) => name);
}
