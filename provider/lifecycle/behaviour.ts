import type { z } from "zod";
import type { Code, Finding } from "../findings";
import type { Deployment, DeploymentInfo, Reader, Wait } from "../registry/types";
import type { Draft } from "./draft";
import type { Circumstances, Fate, Surroundings } from "./fate";
import type { Importing } from "./importing";
import type { Rule } from "./rules";
import type { Run } from "./run";
import type { Memory } from "./state";
import type { Change, Props } from "./types";
import type { Wording } from "./wording";

export interface CommonInputs {
  readonly adopt: boolean;
  readonly waive: string[];
}

/** The deployment, as one step sees it. */
export interface Live {
  readonly deployment: Deployment;
  readonly info: DeploymentInfo;
  /** The shared view in a check, a diff or a refresh; fresh reads in a step that writes. */
  readonly read: Reader;
  readonly wait: Wait;
  readonly run: Run;
  /** Applies the resource's waivers, throws the errors that are left, and logs the rest. */
  readonly raise: (findings: readonly Finding[]) => void;
}

/** A resource as its state records it. */
export interface Recorded<I> {
  readonly id: string;
  readonly draft: Draft<I>;
  readonly memory: Memory;
  /** The outputs too. Absent for an object that is being adopted. */
  readonly state?: Props;
}

/** What state records beyond the inputs. */
export interface Result {
  readonly id: string;
  readonly outputs?: Props;
  readonly memory?: Memory;
}

export interface Observed extends Result {
  /** The live object as a program would declare it, defaults left out. */
  readonly inputs: Props;
  /** An occupant whose create was cut short between two writes. Adopting it makes the rest. */
  readonly unfinished?: boolean;
}

/** A write under way. `applied` settles when a read shows it; the id is known before, so that a time-out can keep it. */
export interface Sent extends Result {
  readonly applied?: () => Promise<void>;
  /** The server answered with an object that was there already. */
  readonly existed?: boolean;
}

/** The public face of a kind. Its TypeScript types, schema.json and its reference page come from here. */
export interface Definition {
  readonly description: string;
  /** Completes "Its id is ...". */
  readonly id: string;
  readonly idInputs: readonly string[];
  readonly inputs: z.ZodObject;
  readonly outputs: z.ZodObject;
  /** The inputs that another resource can stand for, by path; `[]` is each item of a list. */
  readonly references?: Readonly<Record<string, Reference>>;
  /** The inputs that TypeScript can write in another way, by path. `sdk/resources/shorthands.ts` has the ways. */
  readonly shorthands?: Readonly<Record<string, "json" | "jsonOrBoolean" | "name" | "bytes">>;
  /** Arguments, in TypeScript alone, whose resource gives several inputs: its outputs of the same names. */
  readonly givers?: Readonly<Record<string, readonly [kind: string, inputs: readonly string[]]>>;
  /** Outputs that repeat inputs, and so are secret when one of those is. */
  readonly repeats?: Readonly<Record<string, readonly string[]>>;
  /** Inputs and outputs that are secret however they are given. The kind's own findings must never quote them. */
  readonly secrets?: readonly string[];
  /** Inputs that only a finding at their own path quotes. */
  readonly unquoted?: readonly string[];
  /** Inputs that pass a check, for the reference page and schema.json. */
  readonly example: Props;
}

/** A kind, and the output that stands for it, or an object made of several. */
export type Reference = readonly [kind: string, output: string | Readonly<Record<string, string>>];

/** What is particular to one kind of resource. The rules that keep data safe are applied around it, the same for all. */
export interface Behaviour<I extends CommonInputs> {
  readonly definition: Definition;
  /** The inputs as check returns them. */
  readonly inputs: z.ZodObject & z.ZodType<I>;
  /** Inputs that check computes, so that dependents know them in a preview. */
  readonly derive?: {
    readonly keys: readonly string[];
    /** `old` is the inputs in state. */
    from(
      raw: Props,
      context?: { readonly old: Props | undefined; readonly run: Run },
    ): Promise<{ added: Props; findings: readonly Finding[] }>;
  };
  /** The inputs that describe the live object. The others live in state alone. */
  readonly sent: readonly (keyof I & string)[];
  /** Inputs that are only kept for later use. While one is unknown it counts as unchanged, so the outputs stay known. */
  readonly carried?: readonly (keyof I & string)[];
  /** The inputs that make it another object, each with the reason. */
  readonly replaceOn: Readonly<Partial<Record<keyof I, string>>>;
  /** Several resources may stand for one object, since nothing is ever written. */
  readonly claimOnly?: true;
  /** What a user must know when up makes it again after it was deleted outside the stack. */
  readonly whenRemade?: string;
  /** The kind whose objects hold up its delete for as long as they refer to it. */
  readonly heldBy?: string;
  readonly rules: readonly Rule<I>[];
  /** Codes that `plan` can raise where a check cannot, so a waiver that comes with an edit is not called unused. */
  readonly judgedByPlan?: readonly Code[];
  readonly wording: Wording<I>;
  /** How `import` finds and declares it. Without this it is never imported. */
  readonly importing?: Importing;

  /** The id, where the inputs decide it. */
  id(inputs: Partial<I>): string | undefined;
  /** What tells this object from others before it has an id. Default: the id. */
  key?(inputs: Partial<I>): string | undefined;
  /** What tells it from its namesake in another deployment, where state can tell. */
  place(memory: Memory): string | undefined;
  /** Its name in findings. Default: the id. */
  label?(inputs: Partial<I>): string | undefined;
  /** Whether `next` still means the object of `old`, whose id is given when known. Default: the ids are equal. */
  sameObject?(old: Draft<I>, next: Draft<I>, id: string | undefined): boolean;
  /** The inputs in their own shape, with defaults filled in and one spelling for each meaning. */
  canonical(inputs: I, id: string | undefined): Props | Promise<Props>;
  /** The control commands that put the object in place and take it away. */
  commands?(inputs: Partial<I>): { readonly put: string; readonly remove: string };
  /** The objects that it names. */
  refersTo?(inputs: Partial<I>): (readonly [kind: string, id: string])[];

  /** `undefined` is gone. `known` is absent in an import. */
  observe(id: string, known: Omit<Recorded<I>, "id"> | undefined, live: Live): Promise<Observed | undefined>;
  /** The live object that a create would run into. Default: the one under the id. */
  occupant?(draft: Draft<I>, live: Live): Promise<Observed | undefined>;
  /**
   * Whether it stands for an object together with the resource of this stack that has it already, and is no mistake.
   * `answered` is an object that the server gave in place of a new one. Rule 2 keeps it until the last of them leaves.
   */
  shares?(inputs: Partial<I>, answered: boolean): boolean;
  /** What state alone tells of an object that stays, whatever the edit. */
  remarks?(old: Recorded<I>): Finding[];
  /** A reason to update although the inputs are unchanged. */
  stale?(old: Recorded<I>, inputs: I, live: Live): Promise<Change | undefined>;
  create(inputs: I, live: Live): Promise<Sent>;
  /** Makes the live object equal the inputs, and sends nothing when it is. */
  update(old: Recorded<I>, inputs: I, live: Live): Promise<Sent>;
  /** Reads what `spared` needs to know. `undefined` is gone, and then nothing is deleted. */
  surroundings?(old: Recorded<I>, live: Live): Promise<Surroundings | undefined>;
  /** This kind's own reasons to keep the object or refuse its delete. It is part of `fate`, and so is pure. */
  spared?(old: Recorded<I>, circumstances: Circumstances): Fate | undefined;
  /** Called only once `fate` has decided, with what it decided on. */
  delete(old: Recorded<I>, live: Live, seen: Surroundings): Promise<void>;
}
