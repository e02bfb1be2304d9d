import { alternatives, declaredKeys, describeKinds, pointerOf, stepInto, type Alternative } from "./pointer";
import type { CompiledSchema } from "./types";
import { walk } from "./walk";

/** One difference between two schemas' decoded records. `*` in the path is any item or map key. */
export interface Edit {
  readonly path: string;
  readonly change: "added" | "removed" | "retyped";
  readonly old?: string;
  readonly new?: string;
}

/** Unions of recursive types can be paired in exponentially many ways. */
const MAX_PLACES = 200_000;

type Held = readonly Alternative[];

const ofKind = (held: Held, kind: Alternative["kind"]): Held => held.filter((shape) => shape.kind === kind);
const containers = (held: Held): Held => [...ofKind(held, "object"), ...ofKind(held, "array")];
const declared = (held: Held, key: string): Held =>
  alternatives(held.map((shape) => (shape.kind === "object" ? shape.fields().get(key) : undefined)));
const entries = (held: Held): Held =>
  alternatives(held.map((shape) => (shape.kind === "object" ? shape.entry?.("*") : undefined)));

/** The places that an edit adds, removes or retypes. What is inside an added or removed place is not listed. */
export function describeEdits(previous: CompiledSchema, next: CompiledSchema): Edit[] {
  if (previous.fingerprint === next.fingerprint) return [];
  const edits: Edit[] = [];
  let places = 0;
  walk<readonly [Held, Held]>(
    [alternatives([previous.shape()]), alternatives([next.shape()])],
    (pair) => pair.flatMap(containers),
    ([before, after], path, descend) => {
      const [old, now] = [describeKinds(before), describeKinds(after)];
      if (before.length === 0 && after.length > 0) edits.push({ path, change: "added", new: now });
      else if (before.length > 0 && after.length === 0) edits.push({ path, change: "removed", old });
      else if (old !== now) edits.push({ path, change: "retyped", old, new: now });
      if (++places > MAX_PLACES) return;

      const [oldArrays, newArrays] = [ofKind(before, "array"), ofKind(after, "array")];
      if (oldArrays.length > 0 && newArrays.length > 0) {
        descend([stepInto(oldArrays, "0"), stepInto(newArrays, "0")], `${path}/*`);
      }
      if (ofKind(before, "object").length === 0 || ofKind(after, "object").length === 0) return;
      for (const key of declaredKeys([...before, ...after])) {
        descend([declared(before, key), declared(after, key)], path + pointerOf([key]));
      }
      descend([entries(before), entries(after)], `${path}/*`);
    },
  );
  return edits;
}
