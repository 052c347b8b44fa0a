import { blockIn } from "../review/bot.ts";
import { BOTS } from "../review/bots/registry.ts";

/** A new description, followed by the blocks that bots keep in the current one. An older copy of a block gives way. */
export function withBotBlocks(next: string, current: string): string {
  return BOTS.reduce((description, { descriptionBlock }) => {
    const block = blockIn(current, descriptionBlock);
    if (!block) return description;
    const copy = blockIn(description, descriptionBlock);
    return copy ? description.replace(copy, () => block) : `${description}\n\n${block}`;
  }, next);
}
