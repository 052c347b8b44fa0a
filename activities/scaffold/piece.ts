import type { Project } from "../project/project.ts";
import type { Written } from "./write.ts";

/** Something that `init` puts into a repository, and `init --undo` takes out again. Both are harmless run twice. */
export interface Piece {
  write(root: string, project: Project): Promise<Written[]>;
  undo(root: string): Promise<Written[]>;
}
