import { failure, finding, LaserDataError, quoting } from "../findings";
import { Unconfirmed } from "../registry";
import { adopted, adoptionDifferences, adopts, alreadyLive, occupantOf, overlaid, shared } from "./adoption";
import type { CommonInputs, Live, Observed, Recorded, Sent } from "./behaviour";
import { readingRules } from "./check";
import { complete, inputOf, parseInputs, type Draft } from "./draft";
import { fate, type Fate, type Surroundings } from "./fate";
import { identityOf, mismatch } from "./identity";
import { isDeclared, objectKey } from "./ownership";
import { found } from "./rules";
import type { FindingLog } from "./finding-log";
import { fromStored, markedDrifted, toStored, type Memory } from "./state";
import { keyOf, withSubject, logFor, type Operation } from "./operation";
import { HalfUpdated, PartialFailure, type Props, type Stored } from "./types";

/** The engine sends only checked and known inputs here, but a saved state or another tool might not. */
function usable<I>(draft: Draft<I>): I {
  const inputs = complete(draft);
  if (inputs) return inputs;
  const unknown = draft.unknown.map((key) =>
    finding("input/missing", key, `${key} is still unknown.`, "Give it a value."),
  );
  throw new LaserDataError([...draft.findings, ...unknown].map((item) => quoting([inputOf(item.path)], item)));
}

async function catchUpOnChecks<I extends CommonInputs>(
  op: Operation<I>,
  draft: Draft<I>,
  old: Draft<I> | undefined,
  log: FindingLog,
): Promise<void> {
  if (!op.provider.unchecked) return;
  const live = await op.provider.live("shared", log);
  live.raise(await readingRules(op, draft, { old, creating: !old, live }));
}

/** Waits until a read shows the write. When none does, the object may still appear, so its id stays in state. */
async function settle<I extends CommonInputs>(
  op: Operation<I>,
  draft: Draft<I>,
  sent: Sent,
  live: Live,
  log: FindingLog,
  before?: Memory,
): Promise<Stored> {
  const store = (identity: Memory): Stored => {
    const memory = { ...identity, ...sent.memory };
    live.run.locate(op.kind, sent.id, op.behaviour.place(memory));
    return toStored(Object.keys(op.behaviour.inputs.shape), draft.raw, { ...sent, memory });
  };
  // Read before and after: the first write may be what makes the control stream, and a failed read must not lose the id.
  const earlier = await identityOf(live, before).catch((): Memory => ({
    ...before,
    pending: undefined,
    drifted: undefined,
  }));
  const identity = (): Promise<Memory> => identityOf(live, before).catch(() => earlier);
  try {
    await sent.applied?.();
  } catch (error) {
    if (!(error instanceof Unconfirmed)) throw error;
    const findings = error.findings.map((item) => log.redact(item));
    throw new PartialFailure(findings, log.subject, store({ ...(await identity()), pending: "1" }));
  }
  return store(await identity());
}

async function takeOver<I extends CommonInputs>(
  op: Operation<I>,
  draft: Draft<I>,
  occupant: Observed,
  live: Live,
  answered = false,
): Promise<Sent> {
  const { behaviour, kind } = op;
  const isTaken = (): boolean => live.run.isTaken(kind, occupant.id, keyOf(behaviour, draft.values));
  const shares = behaviour.shares?.(draft.values, answered);
  if (shares && !adopts(draft, live)) {
    // The engine may come to the resource that has it only after this one.
    const unclaimed = (): Promise<string[]> => Promise.resolve(isTaken() ? [] : [objectKey(kind, occupant.id)]);
    await live.run.waitUntilClear(unclaimed, (object) => object, live.deployment.settings.timeoutMs);
  }
  if (isTaken() && shares) {
    live.raise([shared(occupant.id)]);
    return occupant;
  }
  if (isTaken()) {
    throw failure(
      "resource/declared-twice",
      "",
      `Another resource in this stack already stands for "${occupant.id}", and deleting either would take it from both.`,
      behaviour.key ? "Declare it once, or give the two different names." : "Declare it once.",
    );
  }
  // With deleteBeforeReplace under its own id, the object was this resource's a moment ago.
  const place = behaviour.place({ ...(await identityOf(live)), ...occupant.memory });
  const spared = live.run.wasSpared(kind, occupant.id, place);
  if (!spared && !adopts(draft, live)) throw new LaserDataError([alreadyLive(occupant.id, "act")]);
  live.run.claims.share();
  const differing = await adoptionDifferences(behaviour, draft, occupant);
  if (!spared) live.raise([...differing, adopted(occupant.id)]);
  if (differing.length === 0 && !occupant.unfinished) return occupant;
  const old: Recorded<I> = {
    id: occupant.id,
    draft: overlaid(behaviour, draft.raw, occupant.inputs),
    memory: occupant.memory ?? {},
  };
  return behaviour.update(old, usable(draft), live);
}

export async function create<I extends CommonInputs>(op: Operation<I>, given: Props): Promise<Stored> {
  const { behaviour, kind, provider } = op;
  const draft = parseInputs(behaviour.inputs, given);
  const log = logFor(op, draft);
  return withSubject(log, async () => {
    const inputs = usable(draft);
    const key = keyOf(behaviour, inputs) ?? "";
    const live = await provider.live("fresh", log);
    live.raise(found(provider.misplaced));
    await catchUpOnChecks(op, draft, undefined, log);
    return provider.run.step(objectKey(kind, key), async () => {
      const occupant = await occupantOf(behaviour, draft, live);
      let sent = occupant ? await takeOver(op, draft, occupant, live) : await behaviour.create(inputs, live);
      if (sent.existed) {
        const late = await behaviour.observe(sent.id, { draft, memory: {} }, live);
        if (!late) throw new LaserDataError([alreadyLive(sent.id, "act")]);
        sent = await takeOver(op, draft, late, live, true);
      }
      provider.run.own(kind, key, sent.id, true);
      return settle(op, draft, sent, live, log);
    });
  });
}

export async function update<I extends CommonInputs>(op: Operation<I>, stored: Stored, given: Props): Promise<Props> {
  const { behaviour, kind, provider } = op;
  const draft = parseInputs(behaviour.inputs, given);
  return withSubject(logFor(op, draft, stored.id), async () => {
    const old = fromStored(behaviour, stored);
    // An edit that was not seen applied is in state with its waivers, and is still the same edit.
    const log = logFor(op, draft, stored.id, old.memory.pending ? undefined : old.draft);
    const inputs = usable(draft);
    const live = await provider.live("fresh", log);
    live.raise(found(await mismatch(old.memory, live, "act")));
    await catchUpOnChecks(op, draft, old.draft, log);
    provider.run.own(kind, keyOf(behaviour, inputs) ?? old.id, old.id, true);
    return provider.run.step(objectKey(kind, old.id), async () => {
      const sent = await behaviour.update(old, inputs, live).catch((error: unknown) => {
        if (!(error instanceof HalfUpdated)) throw error;
        const findings = error.findings.map((item) => log.redact(item));
        throw new PartialFailure(findings, log.subject, markedDrifted(stored, error.input));
      });
      return (await settle(op, draft, sent, live, log, old.memory)).state;
    });
  });
}

export async function remove<I extends CommonInputs>(op: Operation<I>, stored: Stored): Promise<void> {
  const { behaviour, kind, provider } = op;
  const old = fromStored(behaviour, stored);
  const log = logFor(op, old.draft, stored.id);
  return withSubject(log, async () => {
    const { run, deployment } = provider;
    const { retain, acceptDeployment } = deployment.settings;
    const declared = isDeclared(op, old, await run.claimsNow(), acceptDeployment);
    const fateIn = (surroundings: Surroundings): Fate =>
      fate(behaviour, old, { declared, retain, replaced: run.isLeaving(kind, old.id), ...surroundings });
    // What is kept whatever is live needs no deployment.
    const known = fateIn({ holders: [] });
    if (known.is === "kept") {
      if (declared) run.spare(kind, old.id, { ...old, place: behaviour.place(old.memory) });
      log.record([known.finding]);
      return;
    }
    const live = await provider.live("fresh", log);
    live.raise(found(await mismatch(old.memory, live, "act")));
    await run.step(objectKey(kind, old.id), async () => {
      const surroundings = behaviour.surroundings ? await behaviour.surroundings(old, live) : { holders: [] };
      if (!surroundings) return;
      const decided = fateIn(surroundings);
      if (decided.is === "deleted") await behaviour.delete(old, live, surroundings);
      else live.raise([quoting([], decided.finding)]);
    });
  });
}
