import fc from "fast-check";
import { formatDuration, formatSize, parseDuration, parseSize } from ".";

test.each([
  ["30d", 30 * 86400],
  [" 2 Hours ", 7200],
  ["1h30m", 5400],
  ["1.5s", 1.5],
  ["250ms", 0.25],
])("%j is %d seconds", (text, seconds) => {
  expect(parseDuration(text)).toBe(seconds * 1e6);
});

test.each(["", "30", "1M", "-1h", "1 fortnight", "1h 30", "1,5h", "9999 years"])("%j is no duration", (text) => {
  expect(parseDuration(text)).toBeUndefined();
});

test.each([
  ["512 MiB", 2 ** 29],
  ["1.5GB", 1.5e9],
  ["4096", 4096],
  [" 1 kib ", 1024],
  ["2 mb", 2e6],
])("%j is %d bytes", (text, size) => {
  expect(parseSize(text)).toBe(size);
});

test.each(["", "1 M", "-1 MB", "1,000", "big"])("%j is no size", (text) => {
  expect(parseSize(text)).toBeUndefined();
});

test("round quantities are written in their largest unit", () => {
  expect([formatDuration(30 * 86400e6), formatDuration(90e6), formatSize(2 ** 30)]).toEqual(["30d", "90s", "1 GiB"]);
});

test("what is written reads back exactly", () => {
  fc.assert(
    fc.property(fc.maxSafeNat(), (size) => parseSize(formatSize(size)) === size),
    { seed: 1 },
  );
  const micros = fc.integer({ min: 0, max: 50 * 365 * 86400e6 });
  fc.assert(
    fc.property(micros, (value) => parseDuration(formatDuration(value)) === value),
    { seed: 1, numRuns: 1000 },
  );
});
