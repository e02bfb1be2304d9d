import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { sha256 } from "../json-text";
import { compileSources } from "./buf";
import type { ProtoSource } from "./sources";

const CHECKSUM_LENGTH = 64;
const compiled = new Map<string, Promise<Uint8Array>>();

function entryPath(key: string): string {
  const { LASERDATA_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  const root = LASERDATA_CACHE_DIR || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "pulumi-laserdata");
  return join(root, "protobuf-v1", key);
}

/** An entry starts with the checksum of the rest: a descriptor set that is cut short can still be a valid one. */
async function readEntry(key: string): Promise<Uint8Array | undefined> {
  const entry = await readFile(entryPath(key));
  const bytes = entry.subarray(CHECKSUM_LENGTH);
  return entry.toString("latin1", 0, CHECKSUM_LENGTH) === sha256(bytes) ? bytes : undefined;
}

async function writeEntry(key: string, bytes: Uint8Array): Promise<void> {
  const path = entryPath(key);
  const draft = `${path}.${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  try {
    await writeFile(draft, Buffer.concat([Buffer.from(sha256(bytes)), bytes]));
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

async function readOrCompile(key: string, sources: readonly ProtoSource[]): Promise<Uint8Array> {
  // A cache that cannot be read or written only costs a compiler run.
  const stored = await readEntry(key).catch(() => undefined);
  if (stored) return stored;
  const bytes = await compileSources(sources);
  await writeEntry(key, bytes).catch(() => undefined);
  return bytes;
}

/** The descriptor set of these files, compiled at most once for their names and contents. */
export function compileCached(sources: readonly ProtoSource[]): Promise<Uint8Array> {
  const key = sha256(JSON.stringify(sources.map(({ name, text }) => [name, text])));
  let result = compiled.get(key);
  if (!result) {
    result = readOrCompile(key, sources);
    compiled.set(key, result);
    result.catch(() => compiled.delete(key));
  }
  return result;
}
