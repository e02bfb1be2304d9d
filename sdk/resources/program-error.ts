import { finding, LaserDataError, type Code } from "../../provider/findings";

/** A mistake found in the user's program rather than in the provider. */
export class ProgramError extends LaserDataError {
  /** The mark of Pulumi's `RunError`, which it prints without a stack trace. */
  readonly __pulumiRunError = true;
}

export function mistake(code: Code, path: string, message: string, remedy: string): ProgramError {
  return new ProgramError([finding(code, path, message, remedy)]);
}
