import type * as z from "zod";
import type { RequestId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { readStored, writeStored } from "../system/files.ts";
import { requestPath } from "./requests.ts";

type Schemas = Readonly<Record<string, z.ZodType>>;

export interface StepFiles<Table extends Schemas> {
  stepPath(id: RequestId, step: keyof Table & string): string;
  readStep<Name extends keyof Table & string>(id: RequestId, step: Name): Promise<z.infer<Table[Name]> | undefined>;
  /** Refuses a step that is asked for before the one it follows has run. */
  requireStep<Name extends keyof Table & string>(id: RequestId, step: Name): Promise<z.infer<Table[Name]>>;
  writeStep<Name extends keyof Table & string>(id: RequestId, step: Name, file: z.infer<Table[Name]>): Promise<void>;
}

/**
 * What each step leaves in the request's folder for the later ones. They read it from there, never from their
 * arguments, because anyone who can reach Temporal can choose an activity's arguments.
 */
export function stepFiles<Table extends Schemas>(table: Table): StepFiles<Table> {
  const steps: StepFiles<Table> = {
    stepPath: (id, step) => requestPath(id, `${step}.json`),
    readStep: (id, step) => readStored(steps.stepPath(id, step), table[step] as z.ZodType<z.infer<Table[typeof step]>>),
    async requireStep(id, step) {
      const file = await steps.readStep(id, step);
      if (!file) throw refusal("not-authorised", {});
      return file;
    },
    writeStep: (id, step, file) => writeStored(steps.stepPath(id, step), file),
  };
  return steps;
}
