import {
  applyWaivers,
  catalogue,
  formatFinding,
  isError,
  LaserDataError,
  type Finding,
  type Subject,
} from "../findings";
import { openDeployment, resolveSettings } from "../registry";
import type { Deployment } from "../registry/types";
import type { Live } from "./behaviour";
import { holdsUnknown, inputOf } from "./draft";
import { Run } from "./run";
import type { Call, LifecycleOptions } from "./types";

const OUTAGE_MEMORY_MS = 30_000;

/** Speaks for one resource in one step. */
export class Voice {
  constructor(
    readonly subject: Subject,
    private readonly waivers: readonly string[],
    readonly call: Call,
    private readonly said: Set<string>,
  ) {}

  /** Logs what does not fail the step, and returns what does. */
  weigh(findings: readonly Finding[]): Finding[] {
    const weighed = applyWaivers(findings, this.waivers).map((item) => this.discreet(item));
    for (const item of weighed) this.say(item, this.subject);
    return weighed.filter(isError);
  }

  /** Logs a finding once in the run. */
  say(item: Finding, subject?: Subject): void {
    const text = formatFinding(item, subject);
    if (item.severity === "error" || this.said.has(text)) return;
    this.said.add(text);
    this.call.log(item.severity, text);
  }

  /** A secret can surface in any message about the object that it describes. A sample describes only itself. */
  discreet(item: Finding): Finding {
    const secrets = this.call.secrets ?? [];
    const input = inputOf(item.path);
    const exposed = secrets.some((key) => key === input || key !== "samples");
    if (!exposed || /^(deployment|settings|state|check)\/|^input\/secret-id/.test(item.code)) return item;
    const { code, severity, waived } = item;
    const remedy = `The details are hidden because ${secrets.join(" and ")} is secret. Pass it in clear to see them.`;
    return { code, severity, path: input, message: catalogue[code].summary, remedy, ...(waived && { waived }) };
  }
}

/** One provider process: its settings, its connection and its run. */
export class Session {
  readonly run: Run;
  /** Some check ran without the deployment, so the steps that write run those checks themselves. */
  unchecked = false;
  /** A resource's state belongs elsewhere, so creating more here would split the stack over two deployments. */
  misplaced: Finding | undefined;
  private outage: { readonly reason: string; readonly until: number } | undefined;

  constructor(
    private readonly options: LifecycleOptions,
    private opened?: Deployment,
  ) {
    this.run = new Run(options.run);
  }

  get deployment(): Deployment {
    return (this.opened ??= openDeployment(resolveSettings(this.options.config)));
  }

  get configured(): boolean {
    return !holdsUnknown(this.options.config);
  }

  async live(view: "shared" | "fresh", voice: Voice): Promise<Live> {
    const { deployment } = this;
    const info = await deployment.describe();
    for (const item of info.findings) voice.say(item);
    const raise = (findings: readonly Finding[]): void => {
      const errors = voice.weigh(findings);
      if (errors.length > 0) throw new LaserDataError(errors);
    };
    const { signal, timeoutMs } = voice.call;
    return { deployment, info, read: deployment[view], wait: { signal, timeoutMs }, run: this.run, raise };
  }

  /** The deployment for a preview, or why there is none. An outage is remembered, so that not every resource waits for it. */
  async reach(voice: Voice): Promise<Live | string> {
    if (!this.configured) return "The provider's settings are not known yet.";
    if (this.outage && Date.now() < this.outage.until) return this.outage.reason;
    try {
      return await this.live("shared", voice);
    } catch (error) {
      if (!(error instanceof LaserDataError && isOutage(error))) throw error;
      const reason = error.findings.map((item) => item.message).join(" ");
      this.outage = { reason, until: Date.now() + OUTAGE_MEMORY_MS };
      return reason;
    }
  }

  async close(): Promise<void> {
    this.run.claims.close();
    await this.opened?.close();
  }
}

/** The server could not be asked, as against having given an answer that rules the step out. */
export function isOutage(error: LaserDataError): boolean {
  return error.has("deployment/unreachable") || error.has("deployment/unavailable");
}
