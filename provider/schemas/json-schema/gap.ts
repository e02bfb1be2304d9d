import type { Json } from "../types";
import { PLACES_PER_TYPE } from "../walk";
import type { Node } from "./model";
import type { Premise } from "./premise";
import { refusedBy } from "./witness";

export type Rule = "type" | "required" | "closed" | "open" | "value" | "variant" | "constraint" | "hint" | "echo";

/** One way in which a reader may refuse what a writer wrote. */
export interface Gap {
  /** Shared by all the places at which one gap shows. */
  readonly cause: { readonly rule: Rule; readonly writer: string; readonly reader: string };
  readonly path: string;
  /** The keywords alone show the break. Otherwise it takes a witness. */
  readonly sure: boolean;
  /** Values, of the place where the path starts, that may show it. */
  readonly examples: () => readonly Json[];
}

/** Finds the gaps between a premise and a reader. There are none only if the reader accepts every value. */
export interface Prover {
  gaps(premise: Premise, reader: Node): readonly Gap[];
  /** Whether the reader refuses every value. */
  refuses(premise: Premise, reader: Node): boolean;
}

export const holds = (prover: Prover, premise: Premise, reader: Node): boolean =>
  prover.gaps(premise, reader).length === 0;

/** A gap at this place, shown by the values of the premise that `against` refuses. */
export function gap(cause: Gap["cause"], premise: Premise, against: Node, sure = true): Gap {
  return { cause, path: "", sure, examples: () => refusedBy(premise, against) };
}

export function lift(gaps: readonly Gap[], step: string, wrap: (values: readonly Json[]) => readonly Json[]): Gap[] {
  return gaps.map(({ cause, path, sure, examples }) => ({
    cause,
    path: `/${step}${path}`,
    sure,
    examples: () => wrap(examples()),
  }));
}

export const doubt = (gaps: readonly Gap[]): Gap[] => gaps.map((item) => ({ ...item, sure: false }));

export function fewPlaces(gaps: readonly Gap[]): Gap[] {
  const counts = new Map<Gap["cause"], number>();
  return gaps.filter(({ cause }) => {
    const count = counts.get(cause) ?? 0;
    counts.set(cause, count + 1);
    return count < PLACES_PER_TYPE;
  });
}

/** Makes one of the gaps that several cases of a premise share. */
export function merge(gaps: readonly Gap[]): Gap[] {
  const merged = new Map<string, Gap>();
  for (const item of gaps) {
    const key = [item.cause.rule, item.path, item.cause.writer, item.cause.reader].join("\n");
    const first = merged.get(key);
    const either = (): readonly Json[] => {
      const found = first?.examples() ?? [];
      return found.length > 0 ? found : item.examples();
    };
    merged.set(key, first ? { ...first, sure: first.sure || item.sure, examples: either } : item);
  }
  return [...merged.values()];
}
