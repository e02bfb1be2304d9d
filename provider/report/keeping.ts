import type { BindingInputs } from "../resources/binding/inputs";
import { formatDuration, parseDuration } from "../wire";
import { counted } from "./wording";

// How long data is kept, for a reader who does not know the retention kinds.

type Retention = BindingInputs["retention"];

const UNITS: Readonly<Record<string, string>> = { d: "day", h: "hour", m: "minute", s: "second", ms: "millisecond" };

/** `30d` as "30 days". */
export function durationText(written = ""): string {
  const [, count, unit = ""] = /^([\d.]+)([a-z]+)$/.exec(formatDuration(parseDuration(written) ?? NaN)) ?? [];
  return count === undefined ? written : counted(Number(count), UNITS[unit] ?? unit);
}

/** Completes "Rows are kept ...". */
export function keptText(retention: Retention): string {
  return {
    default: "as the deployment's default says (usually while their messages are in the topic)",
    mirrorLog: "only while their messages are in the topic",
    keep: "forever",
    keepUntilSourceDeleted: "until the topic is deleted",
    timeToLive: `for ${durationText(retention?.ttl)}`,
    maxRows: `until there are over ${retention?.rows}`,
  }[retention?.kind ?? "default"];
}

/** The rows that a retention lets go. */
export function expiredText(retention: Retention): string {
  const leftTopic = "those whose messages are no longer in the topic";
  return {
    default: `usually ${leftTopic}`,
    mirrorLog: leftTopic,
    keep: "none",
    keepUntilSourceDeleted: "all of them, once the topic is deleted",
    timeToLive: `those older than ${durationText(retention?.ttl)}`,
    maxRows: `all but the newest ${retention?.rows}`,
  }[retention?.kind ?? "default"];
}
