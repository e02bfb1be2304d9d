import { setTimeout as sleep } from "node:timers/promises";
import { batching } from "../registry/sharing";
import { openClaims, type Claims } from "./claims";
import { idClaims, objectKey, placeClaims } from "./ownership";
import type { Stored } from "./types";
import { Waves } from "./waves";

const GRACE_MS = 3000;

interface Spared {
  readonly memory: { readonly created?: string };
  readonly state?: Stored["state"];
  readonly place: string | undefined;
}

/** What a run knows of one object. */
interface Known {
  /** The resources that were checked under this key. */
  readonly declarers: Set<unknown>;
  /** The key of the declaration that has created it, adopted it or found it unchanged. */
  owner?: string;
  /** Its resource has been checked, and keeps it or is replaced by another. */
  checked?: "stays" | "leaves";
  /** The engine has asked for a read of it. */
  read?: true;
  /** A delete left it in place for a declaration, in the state that named it as this stack's. */
  spared?: Spared;
  /** A diff found it to differ from its state. `undefined` is gone. */
  sighting?: { readonly stored: Stored | undefined };
}

/** What one `pulumi up` or preview has seen so far. Pulumi never compares ids, so only this can. */
export class Run {
  readonly claims: Claims;
  private readonly objects = new Map<string, Known>();
  private readonly memos = new Map<string, unknown>();
  private readonly steps = new Map<string, Promise<unknown>>();
  private readonly waves = new Waves();

  /** The claims as they are after this call. Deletes that arrive together read their peers' once, if any needs them. */
  readonly claimsNow = batching<void, Pick<Claims, "has" | "ofPeers">>(() => {
    let peers: ReturnType<Claims["ofPeers"]> | undefined;
    return Promise.resolve({ has: (key) => this.claims.has(key), ofPeers: () => (peers ??= this.claims.ofPeers()) });
  });

  constructor(name: string | undefined) {
    this.claims = openClaims(name);
  }

  private about(kind: string, key: string): Known {
    const object = objectKey(kind, key);
    const known = this.objects.get(object) ?? { declarers: new Set() };
    this.objects.set(object, known);
    return known;
  }

  /** No delete in this run may remove the object. Without a name, each call counts as another resource. */
  declare(kind: string, key: string, resource: unknown = Symbol()): void {
    this.claims.add(objectKey(kind, key));
    this.about(kind, key).declarers.add(resource);
  }

  declares(kind: string, key: string): boolean {
    return this.claims.has(objectKey(kind, key));
  }

  /** Records which object a declaration turned out to mean. `alone` keeps a second resource from adopting it. */
  own(kind: string, key: string, id: string, alone: boolean): void {
    this.claims.add(...idClaims(kind, key, id));
    if (alone) this.about(kind, id).owner = key;
  }

  locate(kind: string, id: string, place: string | undefined): void {
    this.claims.add(...placeClaims(kind, id, place));
  }

  /** Whether another resource than the one that declares `key` owns it. The engine may replace one that it found unchanged. */
  isTaken(kind: string, id: string, key: string | undefined): boolean {
    const { owner } = this.about(kind, id);
    return owner !== undefined && (owner !== key || this.about(kind, key).declarers.size !== 1);
  }

  noteChecked(kind: string, key: string, leaves: boolean): void {
    this.about(kind, key).checked = leaves || this.isLeaving(kind, key) ? "leaves" : "stays";
  }

  wasChecked(kind: string, key: string): boolean {
    return this.about(kind, key).checked !== undefined;
  }

  noteRead(kind: string, id: string): void {
    this.about(kind, id).read = true;
  }

  wasRead(kind: string, id: string): boolean {
    return this.about(kind, id).read === true;
  }

  isLeaving(kind: string, key: string): boolean {
    return this.about(kind, key).checked === "leaves";
  }

  spare(kind: string, id: string, spared: Spared): void {
    this.about(kind, id).spared = spared;
  }

  spared(kind: string, id: string): Spared | undefined {
    return this.about(kind, id).spared;
  }

  /** Whether this very object was the stack's until a delete earlier in this run. */
  wasSpared(kind: string, id: string, place: string | undefined): boolean {
    const { spared } = this.about(kind, id);
    return spared !== undefined && (place === undefined || spared.place === place);
  }

  /** Whatever has the id of an object that is gone, by the time of the create, is someone else's. */
  sight(kind: string, id: string, stored: Stored | undefined): void {
    Object.assign(this.about(kind, id), { sighting: { stored } }, !stored && { owner: undefined });
  }

  /** What an update starts from: what its diff saw, where that differed from state. `undefined` is gone. */
  lastSeen(kind: string, stored: Stored): Stored | undefined {
    return (this.about(kind, stored.id).sighting ?? { stored }).stored;
  }

  /** The value that was first given under this name in the run. */
  once<T>(name: string, make: () => T): T {
    if (!this.memos.has(name)) this.memos.set(name, make());
    return this.memos.get(name) as T;
  }

  /** A create, an update or a delete. */
  step<T>(object: string, work: () => Promise<T>): Promise<T> {
    return this.exclusively(object, () => this.waves.join(work));
  }

  /** Steps on one object take turns, so that each sees what the one before did. */
  async exclusively<T>(object: string, step: () => Promise<T>): Promise<T> {
    const turn = (this.steps.get(object) ?? Promise.resolve()).then(step, step);
    this.steps.set(object, turn);
    try {
      return await turn;
    } finally {
      if (this.steps.get(object) === turn) this.steps.delete(object);
    }
  }

  /**
   * Gives objects that a program names by a literal, and so has no dependency on, a moment to get out of the way.
   * Returns those that still block.
   */
  async waitUntilClear<T>(
    blockers: () => Promise<readonly T[]>,
    objectOf: (blocker: T) => string,
    timeoutMs: number,
  ): Promise<readonly T[]> {
    const until = performance.now() + Math.min(timeoutMs, GRACE_MS);
    for (let pause = 20; ; pause = Math.min(2 * pause, 500)) {
      let left = await blockers();
      const underWay = left.flatMap((blocker) => this.steps.get(objectOf(blocker)) ?? []);
      if (underWay.length > 0) left = await Promise.allSettled(underWay).then(blockers);
      if (left.length === 0 || performance.now() >= until) return left;
      await sleep(pause);
    }
  }
}
