import { createHash, randomUUID } from "node:crypto";
import { appendFileSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** The objects that a run declares, which no delete in that run may remove. */
export interface Claims {
  add(key: string): void;
  /** Claimed by this process. */
  has(key: string): boolean;
  /** What each other provider process of the run has claimed by now. */
  ofPeers(): Pick<Claims, "has">[];
  close(): void;
}

const digest = (text: string): string => createHash("sha256").update(text).digest("base64url").slice(0, 22);

function alive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/**
 * Moving a resource to another provider instance adopts it in one process and deletes it in another. So the processes
 * of one run share their claims, each through a temporary file that counts only while its writer lives.
 */
export function openClaims(run: string | undefined): Claims {
  const own = new Set<string>();
  if (run === undefined) {
    return {
      add: (key) => void own.add(key),
      has: (key) => own.has(key),
      ofPeers: () => [],
      close: () => own.clear(),
    };
  }
  const prefix = `pulumi-laserdata-claims.${digest(run)}.`;
  const file = join(tmpdir(), `${prefix}${process.pid}.${randomUUID()}`);
  const remove = (): void => rmSync(file, { force: true });
  let listed: { readonly at: number; readonly peers: readonly string[] } | undefined;

  function peers(): readonly string[] {
    const at = statSync(tmpdir()).mtimeMs;
    if (listed?.at !== at) {
      const names = readdirSync(tmpdir()).filter((name) => name.startsWith(prefix));
      const living = names.filter((name) => alive(parseInt(name.slice(prefix.length))));
      listed = { at, peers: living.map((name) => join(tmpdir(), name)).filter((peer) => peer !== file) };
    }
    return listed.peers;
  }

  return {
    add(key) {
      if (own.has(key)) return;
      if (own.size === 0) process.once("exit", remove);
      own.add(key);
      appendFileSync(file, `${digest(key)}\n`, { mode: 0o600 });
    },
    has: (key) => own.has(key),
    ofPeers: () =>
      peers()
        .map((peer) => readFileSync(peer, "utf8"))
        .map((text) => ({ has: (key) => text.includes(digest(key)) })),
    close() {
      process.off("exit", remove);
      remove();
    },
  };
}
