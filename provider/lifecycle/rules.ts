import type { Finding } from "../findings";
import type { Settings } from "../registry";
import type { Live } from "./behaviour";
import { complete, type Draft } from "./draft";

type Found = Finding | false | undefined;
type Findings = Found | readonly Found[];

export interface RuleContext<I> {
  /** The inputs in state, when there are any. */
  readonly old: Draft<I> | undefined;
  /** This declaration means an object that state does not have: a create, or the new half of a replacement. */
  readonly creating: boolean;
  /** Absent when the deployment cannot be reached, or when an input that the rule needs is already refused. */
  readonly live: Live | undefined;
  /** The deployment cannot be reached, and the setting `census` is `required`. */
  readonly needsCensus?: boolean;
  /** For a rule that cannot reach the deployment, where they are known. */
  readonly settings?: Settings;
}

/** One check. It is skipped while an input that it needs is unknown or invalid. */
export interface Rule<I> {
  readonly needs: readonly (keyof I & string)[];
  /** It runs after the others, and is given the deployment where that can be reached. */
  readonly reads: boolean;
  readonly run: (inputs: I, context: RuleContext<I>) => Findings | Promise<Findings>;
}

export function found(findings: Findings): Finding[] {
  const all: readonly Found[] = Array.isArray(findings) ? findings : [findings];
  return all.filter((item) => item !== undefined && item !== false);
}

type Body<I, K extends keyof I, Extra extends unknown[]> = (
  inputs: Pick<I, K>,
  ...extra: Extra
) => Findings | Promise<Findings>;

export interface RuleMakers<I> {
  /** About the inputs, with no deployment. `old` is given where state has them all. */
  readonly input: <K extends keyof I & string>(needs: readonly K[], body: Body<I, K, [old: I | undefined]>) => Rule<I>;
  /** About an edit. It runs offline too, and may use the deployment to say more. */
  readonly edit: <K extends keyof I & string>(
    needs: readonly K[],
    body: Body<I, K, [old: Pick<I, K>, context: RuleContext<I>]>,
  ) => Rule<I>;
  /** About the inputs and the deployment. */
  readonly live: <K extends keyof I & string>(
    needs: readonly K[],
    body: Body<I, K, [live: Live, context: RuleContext<I>]>,
  ) => Rule<I>;
}

export function rulesFor<I>(): RuleMakers<I> {
  return {
    input: (needs, body) => ({ needs, reads: false, run: (inputs, { old }) => body(inputs, old && complete(old)) }),
    edit: (needs, body) => ({
      needs,
      reads: true,
      run: (inputs, context) => {
        const { old } = context;
        return old && !needs.some((key) => old.unusable.has(key)) && body(inputs, old.values as I, context);
      },
    }),
    live: (needs, body) => ({
      needs,
      reads: true,
      run: (inputs, context) => context.live && body(inputs, context.live, context),
    }),
  };
}
