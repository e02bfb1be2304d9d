import { finding, type Finding } from "../../findings";
import type { TopicDetails, TopicSettings } from "../../iggy/types";
import { formatDuration, formatSize, parseDuration, parseSize } from "../../wire";
import type { TopicInputs } from "./inputs";

export const MIB = 2 ** 20;
export const DEFAULT_SEGMENT = 1024 * MIB;
/** Beyond one segment, Iggy leaves this much in every partition whatever the cap. */
const PARTITION_FLOOR = 64 * MIB;

const boundless = (text: string | undefined): text is undefined =>
  text === undefined || /^(never|none|unlimited)$/i.test(text.trim());

export const expiryOf = (text: string | undefined): number | undefined =>
  boundless(text) ? undefined : parseDuration(text);
export const capOf = (text: string | undefined): number | undefined => (boundless(text) ? undefined : parseSize(text));
export const expiryText = (micros: number | undefined): string =>
  micros === undefined ? "never" : formatDuration(micros);
export const capText = (bytes: number | undefined): string => (bytes === undefined ? "unlimited" : formatSize(bytes));

export function badExpiry(text: string | undefined): Finding | false {
  return (
    !boundless(text) &&
    !parseDuration(text) &&
    finding(
      "input/invalid",
      "messageExpiry",
      `"${text}" is not a duration above zero and under 285 years.`,
      'Write a number and a unit, such as "7d" or "12h", or "never".',
    )
  );
}

export function badCap(text: string | undefined): Finding | false {
  return (
    !boundless(text) &&
    !parseSize(text) &&
    finding(
      "input/invalid",
      "maxSize",
      `"${text}" is not a size above zero and under 8 PiB.`,
      'Write a number and a unit, such as "10 GiB", or "unlimited".',
    )
  );
}

/** Iggy drops whole segments, so about four to a partition keep what is stored near the cap. */
export function fittedSegment(cap: number | undefined, partitions: number): number {
  if (cap === undefined) return DEFAULT_SEGMENT;
  return Math.min(DEFAULT_SEGMENT, Math.max(1, Math.floor(cap / partitions / 4 / MIB)) * MIB);
}

export function segmentOf(topic: TopicDetails): number {
  return Number(topic.options.segment_size?.value ?? DEFAULT_SEGMENT);
}

/** What is sent. Iggy refuses a cap below one segment, so a fitted topic's is raised to that. */
export function settingsOf(
  inputs: Pick<TopicInputs, "compression" | "messageExpiry" | "maxSize" | "fitSegments">,
  segment: number,
): TopicSettings {
  const cap = capOf(inputs.maxSize);
  return {
    compression: inputs.compression,
    expiryMicros: expiryOf(inputs.messageExpiry),
    maxBytes: cap !== undefined && inputs.fitSegments ? Math.max(cap, segment) : cap,
  };
}

/** How much Iggy keeps before it drops anything. */
export function reallyKept(cap: number, partitions: number, segment: number): number {
  return Math.max(cap, partitions * (segment + PARTITION_FLOOR));
}
