import { failure } from "../findings";
import { isKind, lookupDefinitions, type Kind, type Lookup } from "../resources";

export const PACKAGE = "laserdata";
export const { version: VERSION } = module.require("pulumi-laserdata/package.json") as { version: string };

export const tokenOf = (name: string): string => `${PACKAGE}:index:${name}`;

function named<Name extends string>(token: string, exists: (name: string) => name is Name): Name {
  const name = token.slice(token.lastIndexOf(":") + 1);
  if (exists(name)) return name;
  const remedy = "Correct the name, or upgrade the plugin to the release of the SDK.";
  throw failure("input/invalid", "", `Release ${VERSION} of the plugin has no "${token}".`, remedy);
}

export function kindOf(urn: string): Kind {
  return named(urn.split("::")[2] ?? "", isKind);
}

export function lookupOf(token: string): Lookup {
  return named(token, (name): name is Lookup => Object.hasOwn(lookupDefinitions, name));
}
