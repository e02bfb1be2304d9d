import { LaserDataError } from "../findings";
import type { Iggy, Message } from "../iggy";
import type { Command, Source } from "../wire";
import { keyOf } from "./effects";
import { batching } from "./sharing";

const LETTERS_PER_PARTITION = 200;
const LONGEST_LETTER = 400;
/** The server's clock is known only to the second. */
const CLOCK_MARGIN_MICROS = 2_000_000;

/** A dead letter's keys are not documented, so it is matched by the names in it and shown as it is. */
function mentions(letter: string, command: Command): boolean {
  if ("schema" in command || command.type === "DropSchema") {
    return /schema/i.test(letter) && new RegExp(`(?<![\\w.])${keyOf(command)}(?!\\w)`).test(letter);
  }
  const source = "binding" in command ? command.binding.source : "source" in command ? command.source : undefined;
  return (source ? [source.stream, source.topic] : [keyOf(command)]).every((name) => letter.includes(name));
}

/** Sentences about why a command sent at `sentMicros` may have been rejected. They are a help, so they never fail. */
export function deadLetters(iggy: Iggy, topic: Source): (command: Command, sentMicros: number) => Promise<string[]> {
  const newest = batching<void, Message[]>(async () => {
    const letters: Message[] = [];
    for (let partition = 0; ; partition++) {
      const page = await iggy.poll(topic, { partition, from: "last", count: LETTERS_PER_PARTITION }, { retry: false });
      if (page === undefined) return letters.sort((a, b) => a.timestampMicros - b.timestampMicros);
      letters.push(...page.messages);
    }
  });
  return async (command, sentMicros) => {
    try {
      const recent = (await newest()).filter(
        ({ timestampMicros }) => timestampMicros >= sentMicros - CLOCK_MARGIN_MICROS,
      );
      const texts = recent.map(({ payload }) => new TextDecoder().decode(payload));
      const own = texts.findLast((text) => mentions(text, command));
      const letter = (own ?? texts.at(-1))?.slice(0, LONGEST_LETTER);
      if (letter === undefined) return [];
      return [
        own ? `Its dead letter says: ${letter}` : `The newest dead letter, which may be another's, says: ${letter}`,
      ];
    } catch (error) {
      if (!(error instanceof LaserDataError)) throw error;
      return [`The dead letters could not be read: ${error.findings[0]?.message}`];
    }
  };
}
