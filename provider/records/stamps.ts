import type { Header } from "../wire";

export function stamp(headers: readonly Header[], key: string): Header["value"] | undefined {
  return headers.find((header) => header.key === key)?.value;
}

/** A numeric header of any width. NaN when it is there and holds something else. */
export function numberStamp(headers: readonly Header[], key: string): number | undefined {
  const value = stamp(headers, key);
  if (value === undefined) return undefined;
  return typeof value === "number" || typeof value === "bigint" ? Number(value) : NaN;
}
