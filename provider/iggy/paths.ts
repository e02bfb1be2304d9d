import { failure } from "../findings";
import type { Source } from "../wire";
import { nameProblem } from "./names";

function segment(kind: "stream" | "topic", name: string): string {
  const problem = nameProblem(name);
  if (problem === undefined) return encodeURIComponent(name);
  const message = `The ${kind} name ${JSON.stringify(name)} ${problem}.`;
  throw failure("deployment/bad-name", "", message, "Choose a name of 1 to 255 bytes with a letter in it.");
}

export const streamPath = (name: string): string => `/streams/${segment("stream", name)}`;
export const topicPath = ({ stream, topic }: Source): string =>
  `${streamPath(stream)}/topics/${segment("topic", topic)}`;

/** A topic as a message names it. */
export const topicName = ({ stream, topic }: Source): string => `topic ${JSON.stringify(`${stream}/${topic}`)}`;
