import { z } from "zod";
import { MAX_HEADER_BYTES } from "../wire";
import type { NewMessage } from "./log";
import { base64 } from "./replies";

const integers = ["int", "uint"].flatMap((sign) => [8, 16, 32, 64, 128].map((bits) => `${sign}${bits}`));
/** In the order of Iggy's codes, which start at 1. */
const KINDS = ["raw", "string", "bool", ...integers, "float32", "float64"];

const part = z.object({ kind: z.enum(KINDS), value: base64 });
type Part = z.infer<typeof part>;

const compare = (a: Part, b: Part): number =>
  KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || Buffer.compare(a.value, b.value);

function wellFormed({ kind, value }: Part): boolean {
  const width = kind === "bool" ? 1 : Number(/\d+$/.exec(kind)?.[0]) / 8;
  return width ? value.length === width : value.length > 0 && value.length <= MAX_HEADER_BYTES;
}

function packed({ kind, value }: Part): Buffer {
  const prefix = Buffer.alloc(5, KINDS.indexOf(kind) + 1);
  prefix.writeUInt32LE(value.length, 1);
  return Buffer.concat([prefix, value]);
}

/** As Iggy polls them: sorted, the last of a repeated key, and as its packed bytes when one is malformed. */
export const userHeaders = z.array(z.object({ key: part, value: part })).transform((given): NewMessage["headers"] => {
  const headers = given
    .sort((a, b) => compare(a.key, b.key))
    .filter(({ key }, at, all) => compare(key, all[at + 1]?.key ?? key) !== 0 || at === all.length - 1);
  const parts = headers.flatMap(({ key, value }) => [key, value]);
  const text = ({ kind, value }: Part): object => ({ kind, value: value.toString("base64") });
  const polled = parts.every(wellFormed)
    ? headers.map(({ key, value }) => ({ key: text(key), value: text(value) }))
    : Buffer.concat(parts.map(packed)).toString("base64");
  return { json: JSON.stringify(polled), bytes: parts.reduce((sum, { value }) => sum + 5 + value.length, 0) };
});
