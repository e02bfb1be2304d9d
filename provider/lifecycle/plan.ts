import { isDeepStrictEqual } from "node:util";
import type { Behaviour, CommonInputs } from "./behaviour";
import { complete, isProps, valueAt, type Draft, type Path } from "./draft";
import { plain } from "./plain";
import type { Change, Plan, Props } from "./types";

function differingPaths(old: unknown, next: unknown, path: Path): Path[] {
  if (isDeepStrictEqual(old, next)) return [];
  if (Array.isArray(old) && Array.isArray(next)) {
    const indexes = Array.from({ length: Math.max(old.length, next.length) }, (_, index) => index);
    return indexes.flatMap((index) => differingPaths(old[index], next[index], [...path, index]));
  }
  if (!isProps(old) || !isProps(next)) return [path];
  const keys = new Set([...Object.keys(old), ...Object.keys(next)]);
  return [...keys].flatMap((key) => differingPaths(old[key], next[key], [...path, key]));
}

export interface Difference {
  readonly path: Path;
  readonly old: unknown;
  readonly next: unknown;
}

/** Where two sets of inputs differ in meaning. While one has an unknown or invalid value, spelling counts too. */
export async function differences<I extends CommonInputs>(
  behaviour: Behaviour<I>,
  old: Draft<I>,
  next: Draft<I>,
  id: string | undefined,
): Promise<Difference[]> {
  if (isDeepStrictEqual(old.raw, next.raw)) return [];
  const [before, after] = [complete(old), complete(next)];
  const parsed = (draft: Draft<I>): Props => ({ ...draft.raw, ...draft.values });
  const [from, to] = (
    before && after
      ? [await behaviour.canonical(before, id), await behaviour.canonical(after, id)]
      : [parsed(old), parsed(next)]
  ).map((props) => plain(props));
  return differingPaths(from, to, []).map((path) => ({ path, old: valueAt(from, path), next: valueAt(to, path) }));
}

export function isSent<I extends CommonInputs>(behaviour: Behaviour<I>, { path }: Pick<Change, "path">): boolean {
  return behaviour.sent.some((key) => key === path[0]);
}

export function sameObject<I extends CommonInputs>(
  behaviour: Behaviour<I>,
  old: Draft<I>,
  next: Draft<I>,
  id?: string,
): boolean {
  return behaviour.sameObject?.(old, next, id) ?? behaviour.id(next.values) === (id ?? behaviour.id(old.values));
}

/** The change at a path as the program wrote it, where an enclosing value may be what was added or deleted. */
function asWritten(path: Path, old: Props, next: Props): Change | undefined {
  for (let depth = 1; depth <= path.length; depth++) {
    const prefix = path.slice(0, depth);
    const [before, after] = [valueAt(old, prefix), valueAt(next, prefix)];
    if (isDeepStrictEqual(before, after)) return undefined;
    if (before === undefined) return { path: prefix, kind: "add" };
    if (after === undefined) return { path: prefix, kind: "delete" };
    if (typeof before !== "object" || typeof after !== "object") return { path: prefix, kind: "update" };
  }
  return { path, kind: "update" };
}

/** The plan for an edit, from the inputs alone. */
export async function planEdit<I extends CommonInputs>(
  behaviour: Behaviour<I>,
  id: string,
  old: Draft<I>,
  next: Draft<I>,
): Promise<Plan> {
  const differing = await differences(behaviour, old, next, id);
  if (differing.length === 0) return { action: "same", changes: [] };
  const replace = !sameObject(behaviour, old, next, id);
  const written = differing.flatMap(({ path }) => asWritten(path, old.raw, next.raw) ?? []);
  const listed =
    written.length > 0 ? written : differing.map(({ path }): Change => ({ path: path.slice(0, 1), kind: "update" }));
  const changes = [...new Map(listed.map((change) => [JSON.stringify(change.path), change])).values()].map((change) => {
    const replaces = replace ? behaviour.replaceOn[change.path[0] as keyof I] : undefined;
    return replaces === undefined ? change : { ...change, replaces };
  });
  return { action: replace ? "replace" : "update", changes };
}
