import type { Props } from "./types";

/** Whether JSON holds the value as it is, and no part of it is among `markers`. */
function isPlain(value: unknown, markers?: ReadonlySet<unknown>): boolean {
  if (typeof value === "string") return !markers?.has(value);
  if (typeof value === "number") return Number.isFinite(value) && !Object.is(value, -0);
  if (typeof value !== "object" || value === null) return value === null || typeof value === "boolean";
  if (!Array.isArray(value) && Object.getPrototypeOf(value) !== Object.prototype) return false;
  for (const inner of Array.isArray(value) ? value : Object.values(value)) if (!isPlain(inner, markers)) return false;
  return true;
}

/** As JSON has it: no `undefined` at any depth, and `NaN` as null. Each of `markers` becomes `by`. Most need no copy. */
export function plain(props: Props, markers?: ReadonlySet<unknown>, by?: string): Props {
  if (isPlain(props, markers)) return props;
  const replacer = markers && ((_: string, value: unknown): unknown => (markers.has(value) ? by : value));
  return JSON.parse(JSON.stringify(props, replacer)) as Props;
}
