import { z } from "zod";
import { allowDeletion, commonInputs, u32 } from "../common-inputs";

export const streamInputs = z.strictObject({
  name: z.string().meta({ description: "The stream's name. A change replaces the stream.", examples: ["shop"] }),
  allowDeletion,
  ...commonInputs,
});

export const streamOutputs = z.object({
  streamId: u32.describe("Iggy's number for it. Numbers are reused after a delete."),
});

export type StreamInputs = z.output<typeof streamInputs>;
