import which from "which";
import { environment } from "./scope.ts";

export async function findProgram(name: string): Promise<string | undefined> {
  return (await which(name, { path: environment().PATH ?? "/usr/bin:/bin", nothrow: true })) ?? undefined;
}
