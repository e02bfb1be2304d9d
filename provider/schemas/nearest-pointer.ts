import { distance } from "fastest-levenshtein";
import { nearest } from "../findings";
import { alternatives, declaredKeys, pointerOf, stepInto, stepsOf, type Alternative } from "./pointer";
import type { Shape } from "./types";
import { walk } from "./walk";

const MAX_CANDIDATES = 5000;

/** The pointer with each wrong step replaced by the key that was probably meant. */
function respelled(root: Alternative[], steps: readonly string[]): string | undefined {
  const mended: string[] = [];
  let held = root;
  for (const step of steps) {
    const key = stepInto(held, step).length > 0 ? step : nearest(step, declaredKeys(held));
    if (key === undefined) return undefined;
    mended.push(key);
    held = stepInto(held, key);
  }
  return pointerOf(mended);
}

/** The schema's pointers, shallowest first, with 0 for any item of an array. */
function pointersIn(root: Alternative[]): string[] {
  const pointers: string[] = [];
  walk(
    root,
    (held) => held.filter(({ kind }) => kind === "object" || kind === "array"),
    (held, path, descend) => {
      const keys = held.some(({ kind }) => kind === "array") ? ["0", ...declaredKeys(held)] : declaredKeys(held);
      for (const key of keys) {
        if (pointers.length >= MAX_CANDIDATES) return;
        const pointer = path + pointerOf([key]);
        pointers.push(pointer);
        descend(stepInto(held, key), pointer);
      }
    },
  );
  return pointers;
}

function closest(pointer: string, candidates: readonly string[]): string | undefined {
  const edits = candidates.map((candidate) => distance(pointer, candidate));
  return candidates[edits.indexOf(Math.min(...edits))];
}

/** The existing pointer nearest to one that does not exist: a misspelling, then the same key elsewhere, then any. */
export function nearestPointer(shapes: readonly Shape[], pointer: string): string | undefined {
  const root = alternatives(shapes);
  const steps = stepsOf(pointer.replace(/\/+$/, ""));
  const mended =
    respelled(root, steps) ??
    respelled(
      root,
      steps.flatMap((step) => step.split(".")),
    );
  if (mended) return mended;
  const pointers = pointersIn(root);
  const lastKey = (candidate: string): string => candidate.slice(candidate.lastIndexOf("/") + 1);
  const key = nearest(lastKey(pointer), pointers.map(lastKey));
  return closest(pointer, key === undefined ? pointers : pointers.filter((candidate) => lastKey(candidate) === key));
}
