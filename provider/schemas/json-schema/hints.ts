import type { HINTS } from "./model";

type Hint = (typeof HINTS)[number];

/** Each refuses most strings, and none holds all the values of another. */
const FORMATS = new Set(["date-time", "date", "time", "duration", "email", "ipv4", "ipv6", "uri", "uuid"]);
const ENCODINGS = new Set(["base16", "base32", "base64"]);

/** Text and raw bytes can hold anything, and a suffix or a parameter can name a part of another type. */
const isSpecificMedia = (type: string): boolean =>
  /^(?:(?:image|audio|video)\/(?:png|jpeg|gif|webp|mpeg|mp4)|application\/(?:json|xml|pdf|zip))$/.test(type);

const DISTINCT: Record<Hint, (name: string) => boolean> = {
  format: (name) => FORMATS.has(name),
  contentEncoding: (name) => ENCODINGS.has(name),
  contentMediaType: isSpecificMedia,
};

/** Whether a string that is described as `given` can certainly fail a consumer that parses it as `wanted`. */
export const breaksHint = (keyword: Hint, given: readonly string[], wanted: string): boolean =>
  given.length <= 1 && [...given, wanted].every(DISTINCT[keyword]);
