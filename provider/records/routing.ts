import { HEADER_PROJECTION_REF, type Binding, type Header } from "../wire";
import { stamp } from "./stamps";

export type Routing =
  | { readonly kind: "routed"; readonly projection: string }
  /** It has no `agdx.ref`, and the binding has no default. */
  | { readonly kind: "unstamped"; readonly projection?: undefined }
  /** Its `agdx.ref` names a projection that the binding does not admit. */
  | { readonly kind: "not_allowed"; readonly projection?: undefined; readonly ref: string };

export function route(binding: Binding, headers: readonly Header[]): Routing {
  const fallback = binding.default_projection;
  const value = stamp(headers, HEADER_PROJECTION_REF);
  if (value === undefined) return fallback === null ? { kind: "unstamped" } : { kind: "routed", projection: fallback };
  const ref = typeof value === "object" ? Buffer.from(value).toString() : String(value);
  const allowed = ref === fallback || binding.allowed_projections.includes(ref);
  return allowed ? { kind: "routed", projection: ref } : { kind: "not_allowed", ref };
}
