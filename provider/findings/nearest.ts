import { distance } from "fastest-levenshtein";

const fold = (text: string): string => text.toLowerCase().replace(/[_\- ]/g, "");

/** The candidate that was probably meant, if one is close. Letter case and word separators do not count. */
export function nearest(typed: string, candidates: Iterable<string>): string | undefined {
  const wanted = fold(typed);
  let best: string | undefined;
  let least = Math.max(2, Math.floor(wanted.length / 3)) + 1;
  for (const candidate of candidates) {
    const edits = distance(wanted, fold(candidate));
    if (edits < least) [best, least] = [candidate, edits];
  }
  return best;
}
