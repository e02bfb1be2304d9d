import { LaserDataError, type Subject } from "../findings";
import type { Behaviour, CommonInputs } from "./behaviour";
import type { Draft } from "./draft";
import { FindingLog } from "./finding-log";
import type { ProviderProcess } from "./provider-process";
import { redacted, withRepeating } from "./secrecy";
import type { Call } from "./types";

/** One call from the engine about one resource. */
export interface Operation<I extends CommonInputs> {
  readonly kind: string;
  readonly behaviour: Behaviour<I>;
  readonly provider: ProviderProcess;
  readonly call: Call;
}

export function keyOf<I extends CommonInputs>(behaviour: Behaviour<I>, inputs: Partial<I>): string | undefined {
  return behaviour.id(inputs) ?? behaviour.key?.(inputs);
}

/** A resource's name in findings, from those of its inputs that are not secret. */
export function subjectName<I extends CommonInputs>(behaviour: Behaviour<I>, clear: Partial<I>, id?: string): string {
  return behaviour.label?.(clear) ?? behaviour.id(clear) ?? id ?? "(unnamed)";
}

/** `old` is what the draft is an edit of: the waivers that it has were written for earlier edits. */
export function logFor<I extends CommonInputs>(
  op: Operation<I>,
  draft: Draft<I> | undefined,
  id?: string,
  old?: Draft<I>,
): FindingLog {
  const { behaviour, call, kind, provider } = op;
  const given = (): string[] => [...new Set([...(call.secrets ?? []), ...(behaviour.definition.secrets ?? [])])];
  function subject(): Subject {
    const secrets = withRepeating(behaviour.definition, given());
    const clear = Object.entries(draft?.values ?? {}).filter(([key]) => !secrets.includes(key));
    return { kind, name: subjectName(behaviour, Object.fromEntries(clear) as Partial<I>, id) };
  }
  return new FindingLog(
    subject,
    draft?.values.waive ?? [],
    call,
    provider.run.once("said", () => new Set<string>()),
    (item) => redacted(item, behaviour.definition, given()),
    old?.values.waive,
  );
}

/** Names the resource in whatever the work throws, and keeps its secrets out of it. */
export async function withSubject<T>(log: FindingLog, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof LaserDataError) || error.subject) throw error;
    throw new LaserDataError(
      error.findings.map((item) => log.redact(item)),
      log.subject,
    );
  }
}
