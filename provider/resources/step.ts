import { LaserDataError } from "../findings";
import type { Behaviour, CommonInputs } from "./behaviour";
import type { Kind } from "./definitions";
import type { Draft } from "./draft";
import { Voice, type Session } from "./session";
import type { Call } from "./types";

/** One call from the engine about one resource. */
export interface Step<I extends CommonInputs> {
  readonly kind: Kind;
  readonly behaviour: Behaviour<I>;
  readonly session: Session;
  readonly call: Call;
}

export function keyOf<I extends CommonInputs>(behaviour: Behaviour<I>, inputs: Partial<I>): string | undefined {
  return behaviour.id(inputs) ?? behaviour.key?.(inputs);
}

export function voiceFor<I extends CommonInputs>(step: Step<I>, draft: Draft<I> | undefined, id?: string): Voice {
  const { behaviour, call, kind, session } = step;
  const clear = Object.entries(draft?.values ?? {}).filter(([key]) => !call.secrets?.includes(key));
  const values = Object.fromEntries(clear) as Partial<I>;
  const label = call.secrets?.some((key) => key !== "samples") ? undefined : behaviour.label?.(values);
  const name = label ?? behaviour.id(values) ?? id ?? "(unnamed)";
  return new Voice({ kind, name }, draft?.values.waive ?? [], call, session.run.said);
}

/** Names the resource in whatever the work throws, and keeps its secrets out of it. */
export async function speaking<T>(voice: Voice, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof LaserDataError) || error.subject) throw error;
    throw new LaserDataError(
      error.findings.map((item) => voice.discreet(item)),
      voice.subject,
    );
  }
}
