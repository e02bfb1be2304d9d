import { finding } from "../../findings";
import type { Comparison, Json } from "../types";
import type { Document } from "./parse";

export interface Judged {
  readonly document: Document;
  readonly judge: (record: Json) => boolean | undefined;
}

export function compareDocuments(_previous: Judged, _next: Judged, direction: "backward" | "forward"): Comparison {
  const message = `The schema's meaning changed, and ${direction} compatibility could not be shown.`;
  return { verdict: "unknown", findings: [finding("schema/cannot-tell", "", message, "Review the change.")] };
}
