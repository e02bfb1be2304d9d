import type { Code } from "./catalogue";
import { finding, type Finding } from "./finding";
import { formatFinding, type Subject } from "./text";

/** The one error meant for users. Whoever catches it prints the message and no stack trace. */
export class LaserDataError extends Error {
  override readonly name: string = "LaserDataError";

  constructor(
    readonly findings: readonly Finding[],
    readonly subject?: Subject,
  ) {
    super(findings.map((item) => formatFinding(item, subject)).join("\n"));
  }

  has(code: Code): boolean {
    return this.findings.some((item) => item.code === code);
  }
}

export function failure(code: Code, path: string, message: string, remedy: string): LaserDataError {
  return new LaserDataError([finding(code, path, message, remedy)]);
}
