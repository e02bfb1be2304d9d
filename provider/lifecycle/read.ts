import { isDeepStrictEqual } from "node:util";
import { failure } from "../findings";
import { overlaid } from "./adoption";
import type { Behaviour, CommonInputs, Observed } from "./behaviour";
import { parseInputs, type Draft } from "./draft";
import { identityOf, mismatch } from "./identity";
import { differences } from "./plan";
import { found } from "./rules";
import { plain } from "./plain";
import { fromStored, toStored } from "./state";
import { withSubject, logFor, type Operation } from "./operation";
import type { Props, Stored } from "./types";

/** The declared inputs with only what has drifted taken from the live object, so that a refresh respells nothing. */
async function reconciled<I extends CommonInputs>(
  behaviour: Behaviour<I>,
  declared: Draft<I>,
  observed: Observed,
): Promise<Props> {
  if (behaviour.sent.every((key) => isDeepStrictEqual(declared.raw[key], observed.inputs[key]))) return declared.raw;
  const live = overlaid(behaviour, declared.raw, observed.inputs);
  const drift = await differences(behaviour, declared, live, observed.id);
  if (drift.length === 0) return declared.raw;
  const drifted = behaviour.sent.filter((key) => drift.some(({ path }) => path[0] === key));
  const least = overlaid(behaviour, declared.raw, observed.inputs, drifted);
  // One input's default can follow another, and then taking only the drifted one would change both.
  return (await differences(behaviour, least, live, observed.id)).length === 0 ? least.raw : live.raw;
}

export async function read<I extends CommonInputs>(
  op: Operation<I>,
  id: string,
  state: Props | undefined,
  oldInputs: Props | undefined,
): Promise<(Stored & { readonly inputs: Props }) | undefined> {
  const { behaviour, kind, provider } = op;
  const recorded = state && Object.keys(state).length > 0 ? fromStored(behaviour, { id, state }) : undefined;
  const later = oldInputs && Object.keys(oldInputs).length > 0 && !isDeepStrictEqual(oldInputs, recorded?.draft.raw);
  const spelled = later ? parseInputs(behaviour.inputs, oldInputs) : undefined;
  // The engine's inputs are the later spelling, but after a failed update they are not what state describes.
  const respelled = recorded && spelled && (await differences(behaviour, recorded.draft, spelled, id)).length === 0;
  const old = respelled ? { ...recorded, draft: spelled } : recorded;
  const log = logFor(op, old?.draft, id);
  return withSubject(log, async () => {
    const live = await provider.live("shared", log);
    if (old) live.raise(found(await mismatch(old.memory, live, "act")));
    const observed = await behaviour.observe(id, old, live);
    if (!observed) {
      if (old) return undefined;
      throw failure(
        "resource/not-found",
        "",
        `There is no ${kind} "${id}" in the deployment.`,
        `The id to import is ${behaviour.definition.id}.`,
      );
    }
    const inputs = old ? await reconciled(behaviour, old.draft, observed) : plain(observed.inputs);
    const memory = { ...(await identityOf(live, old?.memory)), pending: old?.memory.pending, ...observed.memory };
    return { ...toStored(Object.keys(behaviour.inputs.shape), inputs, { ...observed, memory }), inputs };
  });
}
