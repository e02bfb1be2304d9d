import { createRequire } from "node:module";
import type * as Yaml from "yaml";

let loaded: typeof Yaml | undefined;

/** Most programs have no YAML, and loading the library takes longer than compiling their schemas. */
export const yaml = (): typeof Yaml => (loaded ??= createRequire(__filename)("yaml") as typeof Yaml);
