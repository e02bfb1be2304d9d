import { failure, finding, LaserDataError } from "../findings";
import { Unconfirmed } from "../registry";
import { adopted, adoptionDifferences, adopts, alreadyLive, occupantOf, overlaid } from "./adoption";
import type { CommonInputs, Live, Observed, Recorded, Sent } from "./behaviour";
import { readingRules } from "./check";
import { complete, parseInputs, type Draft } from "./draft";
import { identityOf, mismatch } from "./identity";
import { isDeclared, locate, own } from "./ownership";
import { found } from "./rules";
import { objectKey } from "./run";
import type { Voice } from "./session";
import { fromStored, toStored, type Memory } from "./state";
import { keyOf, speaking, voiceFor, type Step } from "./step";
import { PartialFailure, type Props, type Stored } from "./types";

/** The engine sends only checked and known inputs here, but a saved state or another tool might not. */
function usable<I>(draft: Draft<I>): I {
  const inputs = complete(draft);
  if (inputs) return inputs;
  const unknown = draft.unknown.map((key) =>
    finding("input/missing", key, `${key} is still unknown.`, "Give it a value."),
  );
  throw new LaserDataError([...draft.findings, ...unknown]);
}

async function catchUpOnChecks<I extends CommonInputs>(
  step: Step<I>,
  draft: Draft<I>,
  old: Draft<I> | undefined,
  voice: Voice,
): Promise<void> {
  if (!step.session.unchecked) return;
  const live = await step.session.live("shared", voice);
  live.raise(await readingRules(step, draft, { old, creating: !old, live }));
}

/** Waits until a read shows the write. When none does, the object may still appear, so its id stays in state. */
async function settle<I extends CommonInputs>(
  step: Step<I>,
  draft: Draft<I>,
  sent: Sent,
  live: Live,
  voice: Voice,
  before?: Memory,
): Promise<Stored> {
  const store = (identity: Memory): Stored => {
    const memory = { ...identity, ...sent.memory };
    locate(step, sent.id, memory);
    return toStored(Object.keys(step.behaviour.inputs.shape), draft.raw, { ...sent, memory });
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
    const findings = error.findings.map((item) => voice.discreet(item));
    throw new PartialFailure(findings, voice.subject, store({ ...(await identity()), pending: "1" }));
  }
  return store(await identity());
}

async function takeOver<I extends CommonInputs>(
  step: Step<I>,
  draft: Draft<I>,
  occupant: Observed,
  live: Live,
): Promise<Sent> {
  const { behaviour, kind } = step;
  if (live.run.owned.has(objectKey(kind, occupant.id))) {
    throw failure(
      "resource/declared-twice",
      "",
      `Another resource in this stack already stands for "${occupant.id}", and deleting either would take it from both.`,
      kind === "Schema" ? "Declare it once, or give the two different names." : "Declare it once.",
    );
  }
  if (!adopts(draft, live)) throw new LaserDataError([alreadyLive(occupant.id, "act")]);
  live.run.claims.share();
  const differing = await adoptionDifferences(behaviour, draft, occupant);
  live.raise([...differing, adopted(occupant.id)]);
  if (differing.length === 0) return occupant;
  const old: Recorded<I> = {
    id: occupant.id,
    draft: overlaid(behaviour, draft.raw, occupant.inputs),
    memory: occupant.memory ?? {},
  };
  return behaviour.update(old, usable(draft), live);
}

export async function create<I extends CommonInputs>(step: Step<I>, given: Props): Promise<Stored> {
  const { behaviour, kind, session } = step;
  const draft = parseInputs(behaviour.inputs, given);
  const voice = voiceFor(step, draft);
  return speaking(voice, async () => {
    const inputs = usable(draft);
    const key = keyOf(behaviour, inputs) ?? "";
    const live = await session.live("fresh", voice);
    live.raise(found(session.misplaced));
    await catchUpOnChecks(step, draft, undefined, voice);
    return session.run.exclusively(objectKey(kind, key), async () => {
      const occupant = await occupantOf(behaviour, draft, live);
      let sent = occupant ? await takeOver(step, draft, occupant, live) : await behaviour.create(inputs, live);
      if (sent.existed) {
        const late = await behaviour.observe(sent.id, { draft, memory: {} }, live);
        if (!late) throw new LaserDataError([alreadyLive(sent.id, "act")]);
        sent = await takeOver(step, draft, late, live);
      }
      own(step, key, sent.id, true);
      return settle(step, draft, sent, live, voice);
    });
  });
}

export async function update<I extends CommonInputs>(step: Step<I>, stored: Stored, given: Props): Promise<Props> {
  const { behaviour, kind, session } = step;
  const draft = parseInputs(behaviour.inputs, given);
  const voice = voiceFor(step, draft, stored.id);
  return speaking(voice, async () => {
    const old = fromStored(behaviour, stored);
    const inputs = usable(draft);
    const live = await session.live("fresh", voice);
    live.raise(found(await mismatch(old.memory, live, "act")));
    await catchUpOnChecks(step, draft, old.draft, voice);
    own(step, keyOf(behaviour, inputs) ?? old.id, old.id, true);
    return session.run.exclusively(objectKey(kind, old.id), async () => {
      const sent = await behaviour.update(old, inputs, live);
      return (await settle(step, draft, sent, live, voice, old.memory)).state;
    });
  });
}

export async function remove<I extends CommonInputs>(step: Step<I>, stored: Stored): Promise<void> {
  const { behaviour, kind, session } = step;
  const old = fromStored(behaviour, stored);
  const voice = voiceFor(step, old.draft, stored.id);
  return speaking(voice, async () => {
    const declared = isDeclared(step, old);
    if (declared || session.deployment.settings.retain.includes(old.id)) {
      const why = declared ? "the program still declares it" : "the retain setting names it";
      voice.weigh([finding("resource/kept", "", `"${old.id}" was left in place, because ${why}.`, "Nothing to do.")]);
      return;
    }
    const live = await session.live("fresh", voice);
    live.raise(found(await mismatch(old.memory, live, "act")));
    await session.run.exclusively(objectKey(kind, old.id), () => behaviour.delete(old, live));
  });
}
