import * as z from "zod";
import { localPath, writableLocalPath } from "../git/checkout.ts";
import { readStored, writeStored } from "../system/files.ts";

export const User = z.object({
  name: z.string(),
  uid: z.int().positive(),
  gid: z.int().positive(),
  home: z.string(),
});
export type User = z.infer<typeof User>;

/** What `setup`, run as root, leaves for the verbs that drop root. */
export const MachineState = z.object({ user: User, variables: z.record(z.string(), z.string().optional()) });
export type MachineState = z.infer<typeof MachineState>;

const FILE = ["cloud", "machine.json"];

export async function readMachineState(root: string): Promise<MachineState | undefined> {
  return readStored(localPath(root, ...FILE), MachineState);
}

export async function writeMachineState(root: string, state: MachineState): Promise<void> {
  await writeStored(await writableLocalPath(root, ...FILE), state);
}
