import type { Deployment } from "../registry";
import type { Behaviour, CommonInputs } from "./behaviour";
import { check } from "./check";
import { diff, precedesCheck } from "./diff";
import { checkLive, diffLive, updateLive } from "./drift";
import type { Operation } from "./operation";
import { refuseWhilePlanning } from "./planning";
import { previewState } from "./preview";
import { ProviderProcess } from "./provider-process";
import { read } from "./read";
import type { Call, Lifecycle, LifecycleOptions, Props } from "./types";
import { create, remove, update } from "./write";

/** What the lifecycle is given to work on. */
export interface Resources {
  behaviourOf(kind: string): Behaviour<CommonInputs>;
  lookup(name: string, deployment: Deployment, args: Props): Promise<Props>;
}

export function lifecycleOf(resources: Resources, options: LifecycleOptions, opened?: Deployment): Lifecycle {
  const provider = new ProviderProcess(options, opened);
  const op = (kind: string, call: Call): Operation<CommonInputs> => ({
    kind,
    behaviour: resources.behaviourOf(kind),
    provider,
    call,
  });
  const writing: typeof op = (kind, call) => {
    refuseWhilePlanning();
    return op(kind, call);
  };
  return {
    check: (kind, oldInputs, inputs, call) =>
      (options.showDrift ? checkLive : check)(op(kind, call), oldInputs, inputs),
    diff: async (kind, old, inputs, call) =>
      precedesCheck(op(kind, call), old, inputs)
        ? { action: "same", changes: [] }
        : (options.showDrift ? diffLive : diff)(op(kind, call), old, inputs),
    preview: (kind, old, inputs) =>
      previewState(resources.behaviourOf(kind), old && provider.run.lastSeen(kind, old), inputs),
    create: async (kind, inputs, call) => create(writing(kind, call), inputs),
    read(kind, id, state, oldInputs, call) {
      provider.run.noteRead(kind, id);
      return read(op(kind, call), id, state, oldInputs);
    },
    update: async (kind, old, inputs, call) =>
      (options.showDrift ? updateLive : update)(writing(kind, call), old, inputs),
    delete: async (kind, old, call) => remove(writing(kind, call), old),
    lookup: async (name, args) => resources.lookup(name, provider.deployment, args),
    close: () => provider.close(),
  };
}
