import { finding, LaserDataError, type Finding } from "../findings";
import type { CommonInputs } from "./behaviour";
import { complete, holdsUnknown, parseInputs } from "./draft";
import { mismatch } from "./identity";
import { planEdit } from "./plan";
import { isOutage } from "./provider-process";
import { fromStored } from "./state";
import { keyOf, withSubject, logFor, type Operation } from "./operation";
import type { Change, Plan, Props, Stored } from "./types";

/** The engine shows which inputs cause a replacement, and has no place for why. */
function replaceReason({ changes }: Plan): Finding[] {
  const remedy = "Nothing to do if that is intended: the new one is created first.";
  return changes
    .filter(({ replaces }) => replaces !== undefined)
    .slice(0, 1)
    .map(({ path, replaces }) => finding("resource/replaced", String(path[0]), `It is replaced: ${replaces}.`, remedy));
}

/** Whether the engine has checked the resource with this state in this run. */
export function wasChecked<I extends CommonInputs>(
  { behaviour, kind, provider }: Operation<I>,
  stored: Stored,
): boolean {
  return provider.run.wasChecked(kind, keyOf(behaviour, fromStored(behaviour, stored).draft.values) ?? "");
}

/**
 * Before a deleteBeforeReplace the engine asks, with unknown inputs and no check, which dependents to delete first. None
 * need be: each is checked in its turn, and replaced then if it has to be. Under `replaceOnChanges` any change would do.
 */
export function precedesCheck<I extends CommonInputs>(op: Operation<I>, stored: Stored, given: Props): boolean {
  const { behaviour, kind, provider } = op;
  const { unknown, values } = parseInputs(behaviour.inputs, given);
  if (unknown.length === 0 || provider.run.declares(kind, keyOf(behaviour, values) ?? "")) return false;
  return !wasChecked(op, stored);
}

export async function diff<I extends CommonInputs>(op: Operation<I>, stored: Stored, given: Props): Promise<Plan> {
  const { behaviour, kind, provider } = op;
  const assumed = (behaviour.carried ?? []).filter((key) => holdsUnknown(given[key]));
  const carried = Object.fromEntries(assumed.map((key) => [key, stored.state[key]]));
  const draft = parseInputs(behaviour.inputs, assumed.length > 0 ? { ...given, ...carried } : given);
  const log = logFor(op, draft, stored.id);
  return withSubject(log, async () => {
    const old = fromStored(behaviour, stored, draft);
    const plan = await planEdit(behaviour, old.id, old.draft, draft);
    const inputs = complete(draft);
    const key = keyOf(behaviour, draft.values);

    async function liveChange(): Promise<Change | undefined> {
      const live = await provider.reach(log);
      if (typeof live === "string") return undefined;
      const elsewhere = await mismatch(old.memory, live, "preview");
      if (!elsewhere) return inputs && plan.action === "same" ? behaviour.stale?.(old, inputs, live) : undefined;
      provider.misplaced = await mismatch(old.memory, live, "act");
      if (elsewhere.severity === "error") throw new LaserDataError([elsewhere]);
      log.note(elsewhere);
      return undefined;
    }

    const stale = await liveChange().catch((error: unknown) => {
      if (error instanceof LaserDataError && isOutage(error)) return undefined;
      throw error;
    });
    if (plan.action === "replace") {
      log.record(replaceReason(plan));
      return plan;
    }

    log.record(behaviour.remarks?.(old) ?? []);
    // A refresh diffs too, and then nothing was checked: only what the program declares may be protected from deletes.
    if (key !== undefined && provider.run.declares(kind, key)) {
      provider.run.own(kind, key, old.id, plan.action === "same");
      if (!provider.misplaced) provider.run.locate(kind, old.id, behaviour.place(old.memory));
    }

    const unsettled =
      old.memory.drifted ?? (old.memory.pending && Object.keys(behaviour.replaceOn).find((name) => name in given));
    const forcing: Change | undefined = stale ?? (unsettled ? { path: [unsettled], kind: "update" } : undefined);
    return plan.action === "same" && forcing ? { action: "update", changes: [forcing], forced: true } : plan;
  });
}
