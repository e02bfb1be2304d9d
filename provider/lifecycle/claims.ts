import { hash, randomUUID } from "node:crypto";
import { appendFileSync, closeSync, fstatSync, openSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { failure } from "../findings";

/** The objects that a run declares, which no delete in that run may remove. */
export interface Claims {
  /** Never fails, since it may follow a write whose id must reach state. */
  add(...keys: readonly string[]): void;
  /** Claimed by this process. */
  has(key: string): boolean;
  /** Fails unless the run's other provider processes can see every claim of this one. */
  share(): void;
  /** What each other provider process of the run has claimed by now. Fails when that cannot be known. */
  ofPeers(): Pick<Claims, "has">[];
  close(): void;
}

const FILE_NAME = /^pulumi-laserdata-claims\.(?<run>[\w-]+)\.(?<host>[\w-]+)\.[\w-]+\.(?<pid>\d+)$/;

const digest = (text: string): string => hash("sha256", text, "base64url").slice(0, 22);
const lines = (keys: Iterable<string>): string => [...keys].map((key) => `${digest(key)}\n`).join("");

function alive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function filesIn(folder: string): { path: string; run?: string; host?: string; pid: number }[] {
  return readdirSync(folder).flatMap((name) => {
    const parts = FILE_NAME.exec(name)?.groups;
    return parts ? { ...parts, path: join(folder, name), pid: Number(parts.pid) } : [];
  });
}

/** For work that no step depends on. */
function ifPossible(work: () => void): void {
  try {
    work();
  } catch {
    // A step that needs the folder finds out for itself, and says so.
  }
}

/** The engine may kill a provider. A container that shares the folder has other process ids, so its files stay. */
function sweep(folder: string): void {
  const dead = filesIn(folder).filter(({ host, pid }) => host === digest(hostname()) && !alive(pid));
  for (const { path } of dead) ifPossible(() => rmSync(path));
}

/**
 * Moving a resource to another provider instance adopts it in one process and deletes it in another. So the processes
 * of one run share their claims, each through a temporary file that counts only while its writer lives.
 */
export function openClaims(run: string | undefined, folder = tmpdir()): Claims {
  const own = new Set<string>();
  const has = (key: string): boolean => own.has(key);
  function addNew(keys: readonly string[]): string[] {
    return keys.filter((key) => !own.has(key) && own.add(key));
  }
  if (run === undefined)
    return { add: (...keys) => void addNew(keys), has, share() {}, ofPeers: () => [], close: () => own.clear() };

  const file = join(
    folder,
    ["pulumi-laserdata-claims", digest(run), digest(hostname()), randomUUID(), process.pid].join("."),
  );
  const ofRun = digest(run);
  let opened = false;
  let complete = false;
  let descriptor: number | undefined;

  function release(): void {
    const held = descriptor;
    descriptor = undefined;
    if (held !== undefined) closeSync(held);
  }

  function remove(): void {
    ifPossible(release);
    ifPossible(() => rmSync(file));
  }

  /** Starts again from the first claim after a failed write, or when something has cleaned the folder. */
  function write(...keys: string[]): void {
    if (!opened) {
      opened = true;
      process.once("exit", remove);
      ifPossible(() => sweep(folder));
    }
    const intact = complete && descriptor !== undefined && fstatSync(descriptor).nlink > 0;
    complete = false;
    if (!intact) release();
    descriptor ??= openSync(file, "a", 0o600);
    // The line break ends whatever a full disk cut short, and makes even a process with no claims test the folder.
    appendFileSync(descriptor, intact ? lines(keys) : `\n${lines(own)}`);
    complete = true;
  }

  function needingFolder<T>(work: () => T): T {
    try {
      write();
      return work();
    } catch (error) {
      throw failure(
        "resource/unguarded",
        "",
        `This step was not taken, because the run's providers cannot tell each other what they declare: ${(error as Error).message}.`,
        "Set TMPDIR to a folder that can be written and that nothing cleans during a run, and run again.",
      );
    }
  }

  return {
    add(...keys) {
      const added = addNew(keys);
      if (added.length > 0) ifPossible(() => write(...added));
    },
    has,
    share: () => needingFolder(() => undefined),
    ofPeers: () =>
      needingFolder(() =>
        filesIn(folder)
          .filter((peer) => peer.run === ofRun && peer.path !== file && alive(peer.pid))
          .map(({ path }) => readFileSync(path, "utf8"))
          .map((text) => ({ has: (key: string) => text.includes(digest(key)) })),
      ),
    close() {
      process.off("exit", remove);
      remove();
    },
  };
}
