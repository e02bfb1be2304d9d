import bytes from "bytes-iec";
import ms from "ms";

const DURATION_PART = /\d+(?:\.\d+)?\s*[a-z]+\s*/gi;
const DURATION_UNITS = [
  ["d", 86_400_000_000],
  ["h", 3_600_000_000],
  ["m", 60_000_000],
  ["s", 1_000_000],
] as const;

/** `30d`, `2 hours`, `1h30m` in microseconds. A bare number has no unit and a lone `M` could be months: both fail. */
export function parseDuration(text: string): number | undefined {
  const parts = text.match(DURATION_PART);
  if (parts?.join("").trim() !== text.trim() || /M(?![a-zA-Z])/.test(text)) return undefined;
  const micros = Math.round(parts.reduce((sum, part) => sum + ms(part.trim() as ms.StringValue), 0) * 1000);
  return Number.isSafeInteger(micros) ? micros : undefined;
}

/** The shortest exact spelling that `parseDuration` reads back. */
export function formatDuration(micros: number): string {
  const unit = DURATION_UNITS.find(([, size]) => micros > 0 && micros % size === 0);
  return unit ? `${micros / unit[1]}${unit[0]}` : `${micros / 1000}ms`;
}

/** `512 MiB`, `1.5GB`, `4096` in bytes. As in Iggy, MB is 10^6 and MiB is 2^20. */
export function parseSize(text: string): number | undefined {
  if (!/^\d+(\.\d+)? *(b|[kmgtp]i?b)?$/i.test(text.trim())) return undefined;
  const size = bytes.parse(text.trim());
  return size !== null && Number.isSafeInteger(size) ? size : undefined;
}

/** An exact spelling that `parseSize` reads back. */
export function formatSize(size: number): string {
  const spellings = (["binary", "metric"] as const).map((mode) => bytes.format(size, { mode, unitSeparator: " " }));
  return spellings.find((text) => text !== null && parseSize(text) === size) ?? `${size} B`;
}
