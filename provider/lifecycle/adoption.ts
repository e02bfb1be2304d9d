import { finding, quoting, type Finding } from "../findings";
import type { Behaviour, CommonInputs, Live, Observed } from "./behaviour";
import { parseInputs, pathText, type Draft } from "./draft";
import { differences, isSent } from "./plan";
import { plain } from "./plain";
import type { Props } from "./types";
import { shown } from "./wording";

/** The declared inputs, with those that describe the object taken from the live one. */
export function overlaid<I extends CommonInputs>(
  behaviour: Behaviour<I>,
  declared: Props,
  live: Props,
  keys = behaviour.sent,
): Draft<I> {
  return parseInputs(
    behaviour.inputs,
    plain({ ...declared, ...Object.fromEntries(keys.map((key) => [key, live[key]])) }),
  );
}

export async function occupantOf<I extends CommonInputs>(
  behaviour: Behaviour<I>,
  draft: Draft<I>,
  live: Live,
): Promise<Observed | undefined> {
  if (behaviour.claimOnly) return undefined;
  if (behaviour.occupant) return behaviour.occupant(draft, live);
  const id = behaviour.id(draft.values);
  return id === undefined ? undefined : behaviour.observe(id, { draft, memory: {} }, live);
}

export function adopts<I extends CommonInputs>(draft: Draft<I>, live: Live): boolean {
  return draft.values.adopt === true || live.deployment.settings.adopt;
}

export function alreadyLive(id: string, step: "preview" | "act"): Finding {
  const remedy =
    "If this resource was renamed, give it an alias. If the object is this stack's to manage, set adopt: true or run once " +
    "with LASERDATA_ADOPT=true. If it is another's, declare a different one.";
  return step === "preview"
    ? finding("resource/already-live", "", `"${id}" is already live, so up will refuse to create it.`, remedy)
    : finding("resource/already-exists", "", `"${id}" is already live, and was left as it is.`, remedy);
}

/** Where the live object differs from the declaration that adopts it. */
export async function adoptionDifferences<I extends CommonInputs>(
  behaviour: Behaviour<I>,
  draft: Draft<I>,
  occupant: Observed,
): Promise<Finding[]> {
  const differing = await differences(behaviour, overlaid(behaviour, draft.raw, occupant.inputs), draft, occupant.id);
  return differing
    .filter((difference) => isSent(behaviour, difference))
    .map(({ path, old, next }) =>
      quoting(
        [String(path[0])],
        finding(
          "resource/adopt-differs",
          pathText(path),
          `${pathText(path)} is ${shown(old)} in the live object and ${shown(next)} in the program.`,
          'Make the program match, or overwrite the live object with waive: ["resource/adopt-differs"].',
          { old: shown(old), new: shown(next) },
        ),
      ),
    );
}

export function shared(id: string): Finding {
  const message = `Another resource in this stack has the same meaning, so both stand for "${id}". It stays live while either is declared.`;
  return finding("resource/shared", "", message, "Nothing to do.");
}

export function adopted(id: string): Finding {
  return finding(
    "resource/adopted",
    "",
    `"${id}" is already live, and is taken over.`,
    "Remove adopt once it is in state.",
  );
}
