import { shellWord } from "../../domain/text.ts";
import { RETENTION_DAYS, SEARCH_ATTRIBUTES } from "../server/namespace.ts";
import type { Target } from "./target.ts";

/** Temporal Cloud has no operator API, and is set up with `tcld`. */
const CLOUD = /\.(?:tmprl\.cloud|api\.temporal\.io)(?::\d+)?$/;
const LONGEST_CLOUD_RETENTION_DAYS = 90;

/** What a person runs to give a server the namespace, and the search attributes, that abcd needs. */
export function setUpCommands({ address, namespace }: Pick<Target, "address" | "namespace">): {
  namespace: string;
  attributes: string;
} {
  const name = `--namespace ${shellWord(namespace)}`;
  if (CLOUD.test(address)) {
    const attributes = SEARCH_ATTRIBUTES.map(({ name: key, type }) => `--search-attribute ${key}=${type.name}`).join(
      " ",
    );
    return {
      // The account's id, after the dot, is added by the service.
      namespace: `tcld namespace create --namespace ${shellWord(namespace.replace(/\..*/, ""))} --region <region> --auth-method api_key --retention-days ${LONGEST_CLOUD_RETENTION_DAYS} ${attributes}`,
      attributes: `tcld namespace search-attributes add ${name} ${attributes}`,
    };
  }
  const where = `--address ${shellWord(address)} ${name}`;
  return {
    namespace: `temporal operator namespace create ${where} --retention ${RETENTION_DAYS}d`,
    // Given several names in one call, this tool adds only the first, and reports success.
    attributes: SEARCH_ATTRIBUTES.map(
      ({ name: key, type }) => `temporal operator search-attribute create ${where} --type ${type.name} --name ${key}`,
    ).join(" && "),
  };
}
