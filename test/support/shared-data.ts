import { existsSync } from "node:fs";
import { resolve } from "node:path";

/** A public data set in ../shared/data, with a `describe` that skips visibly when the set is absent. */
export function sharedData(name: string) {
  const path = resolve(__dirname, "../../../shared/data", name);
  const present = existsSync(path);
  return { path, present, describe: present ? describe : describe.skip };
}
