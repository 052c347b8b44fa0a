import { type Posted, requireOwnUrl } from "../adapters/forges/forge.ts";
import { post } from "../adapters/forges/post.ts";
import { openForge } from "../adapters/forges/registry.ts";
import { peekOrigin } from "../adapters/git/fetch.ts";
import { type Post, parseTarget } from "../domain/post/post.ts";
import { currentCheckout } from "./checkout.ts";

/** What composing a post may need of the repository. */
export interface PostContext {
  /** A number or a URL of this repository's, as the person typed it. */
  numberIn(typed: string, wanted: "issue" | "pull", parse?: (typed: string) => number): Promise<number>;
  defaultBranch(): Promise<string>;
}

export async function postText(
  compose: (context: PostContext) => Promise<Post>,
  confirm: string | undefined,
): Promise<Posted> {
  const checkout = await currentCheckout();
  const request = await compose({
    async numberIn(typed, wanted, parse = parseTarget) {
      // GitLab writes a merge request as !12.
      const number = parse(wanted === "pull" ? typed.replace(/^\s*!/, "") : typed);
      if (typed.includes("/")) requireOwnUrl(typed, await openForge(checkout), wanted);
      return number;
    },
    defaultBranch: async () => (await peekOrigin(checkout)).defaultBranch,
  });
  return post(checkout, request, { confirm });
}
