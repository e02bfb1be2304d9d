const U32_MAX = 0xffff_ffff;
const MAX_BYTES = 255;

/** Why Iggy cannot address a stream or topic by this name, as the rest of a sentence that starts with the name. */
export function nameProblem(name: string): string | undefined {
  if (name === "") return "is empty";
  if (/\p{Surrogate}/u.test(name)) return "is not valid Unicode";
  const bytes = Buffer.byteLength(name);
  if (bytes > MAX_BYTES) return `is ${bytes} bytes long, and Iggy allows ${MAX_BYTES}`;
  if (/^\+?\d+$/.test(name) && Number(name) <= U32_MAX) {
    return "is a number, which Iggy takes for the id of another stream or topic";
  }
  if (name === "." || name === "..") return "is a path step, which cannot be part of a URL";
  return undefined;
}
