import type { Host } from "./host.ts";
import { local } from "./local/local.ts";

/** The built-in kinds of connector. */
export const hosts: readonly Host[] = [local];
