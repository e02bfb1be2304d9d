import { failure, type LaserDataError } from "../findings";
import type { RawResponse } from "./types";

const EXCERPT = 200;

/** A key of a JSON object, or `undefined` for anything else. */
export function field(json: unknown, key: string): unknown {
  return typeof json === "object" && json !== null ? (json as Record<string, unknown>)[key] : undefined;
}

export const succeeded = ({ status }: RawResponse): boolean => status >= 200 && status < 300;

/** A 404 from Iggy or LaserData has a JSON code. One without is an unknown route or a proxy, and proves nothing. */
export function notFound(response: RawResponse): boolean {
  return response.status === 404 && typeof field(response.json, "code") === "string";
}

/** The status, and what the body says in a few words, whether it is JSON, HTML or plain text. */
export function summary({ status, text, json }: RawResponse): string {
  const said = field(json, "reason") ?? field(json, "message");
  const start = text.slice(0, 20 * EXCERPT);
  const prose = /^\s*</.test(start) ? (/<title>([^<]*)/i.exec(start)?.[1] ?? start.replace(/<[^>]*>/g, " ")) : start;
  const words = (typeof said === "string" ? said : prose).replace(/\s+/g, " ").trim().replace(/\.$/, "");
  return words ? `${status} (${words.length > EXCERPT ? `${words.slice(0, EXCERPT)}…` : words})` : String(status);
}

export function badReply(what: string, response: RawResponse): LaserDataError {
  return failure(
    "deployment/bad-reply",
    "",
    `Asked to ${what}, the server answered ${summary(response)}, which is not an answer of Iggy or LaserData.`,
    "Check that url points at Iggy's HTTP listener, and that no proxy answers in its place.",
  );
}

/** The error for an answer that the caller has no use for. `what` completes "asked to". */
export function refusal(what: string, response: RawResponse): LaserDataError {
  const message = `Asked to ${what}, the server answered ${summary(response)}.`;
  if (notFound(response)) return failure("deployment/not-found", "", message, "Create the stream and topic first.");
  if (succeeded(response) || response.status === 404) return badReply(what, response);
  if (response.status === 501) {
    return failure("deployment/not-managed", "", message, "Ask the deployment's operators to enable this feature.");
  }
  return failure("deployment/refused", "", message, "Change the value that the server names.");
}

/** The body of a successful answer, through a parser that throws on any other shape. */
export function parsed<T>(what: string, response: RawResponse, parse: (json: unknown) => T): T {
  if (!succeeded(response)) throw refusal(what, response);
  try {
    return parse(response.json);
  } catch {
    throw badReply(what, response);
  }
}
