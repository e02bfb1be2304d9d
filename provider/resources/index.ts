import type { Deployment } from "../registry";
import type { CommonInputs } from "./behaviour";
import { behaviourOf } from "./behaviours";
import { check } from "./check";
import type { Kind } from "./definitions";
import { diff } from "./diff";
import { checkLive, diffLive, lastSeen, updateLive } from "./drift";
import { lookup } from "./lookups";
import { previewState } from "./preview";
import { read } from "./read";
import { Session } from "./session";
import type { Step } from "./step";
import type { Call, Lifecycle, LifecycleOptions } from "./types";
import { create, remove, update } from "./write";

export * from "./definitions";
export * from "./lookup-definitions";
export * from "./types";

/** The whole provider, for one process of one run. It contacts nothing until a step needs to. */
export function createLifecycle(options: LifecycleOptions, opened?: Deployment): Lifecycle {
  const session = new Session(options, opened);
  const step = (kind: Kind, call: Call): Step<CommonInputs> => ({ kind, behaviour: behaviourOf(kind), session, call });
  return {
    check: (kind, oldInputs, inputs, call) =>
      (options.showDrift ? checkLive : check)(step(kind, call), oldInputs, inputs),
    diff: (kind, old, inputs, call) => (options.showDrift ? diffLive : diff)(step(kind, call), old, inputs),
    preview: (kind, old, inputs) => previewState(kind, old && lastSeen({ kind, session }, old), inputs),
    create: (kind, inputs, call) => create(step(kind, call), inputs),
    read: (kind, id, state, oldInputs, call) => read(step(kind, call), id, state, oldInputs),
    update: (kind, old, inputs, call) => (options.showDrift ? updateLive : update)(step(kind, call), old, inputs),
    delete: (kind, old, call) => remove(step(kind, call), old),
    lookup: async (name, args) => lookup(name, session.deployment, args),
    close: () => session.close(),
  };
}
