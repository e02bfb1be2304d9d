import type { Finding } from "../findings";
import { behaviourOf } from "./behaviours";
import { definitions, type Kind } from "./definitions";
import { fromStored } from "./state";
import { MEMORY, UNKNOWN, type Props, type Stored } from "./types";

// What can be said of a step without the deployment.

export function previewState(kind: Kind, old: Stored | undefined, inputs: Props): Props {
  const behaviour = behaviourOf(kind);
  const outputs = Object.keys(definitions[kind].outputs.shape);
  // A backend's outputs are what it advertises, whatever the claim says.
  const known = (key: string): unknown =>
    (behaviour.claimOnly ? undefined : inputs[key]) ?? (old ? old.state[key] : UNKNOWN);
  const entries = outputs.map((key): [string, unknown] => [key, known(key)]).filter(([, value]) => value !== undefined);
  return {
    ...inputs,
    ...Object.fromEntries(entries),
    ...(old?.state[MEMORY] !== undefined && { [MEMORY]: old.state[MEMORY] }),
  };
}

/** Why `up` will refuse to delete a resource, as far as its state can tell. */
export function deleteRefusal(kind: Kind, old: Stored): Finding | undefined {
  const behaviour = behaviourOf(kind);
  return behaviour.refusesDelete?.(fromStored(behaviour, old));
}
