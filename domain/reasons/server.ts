import { Exit } from "../exit.ts";
import type { ReasonTable } from "./entry.ts";

export const serverReasons = {
  "temporal-missing": {
    exit: Exit.refused,
    blame: "machine",
    cause: "abcd could not get Temporal's server from {source}.",
    fix: "Install the `temporal` program (https://docs.temporal.io/cli), or set ABCD_TEMPORAL_BIN to its path.",
  },
  "server-version": {
    exit: Exit.usage,
    blame: "machine",
    cause: "The database was made by Temporal Server {made}, and {program} is {found}. Temporal does not migrate it.",
    fix: "Set ABCD_TEMPORAL_BIN to a {made} server, or move {database} away to start afresh: `list` and `collect` still work from origin.",
  },
  "start-failed": {
    exit: Exit.refused,
    blame: "machine",
    cause: "The {process} did not start.",
    fix: "Read {log} and mend what it reports, then run `abcd server start`.",
  },
  "temporal-unreachable": {
    exit: Exit.refused,
    blame: "machine",
    cause: "Temporal at {address} cannot be reached.",
    fix: "For a team's server, check TEMPORAL_ADDRESS and your login. For the embedded one, run `abcd server stop`, then any verb.",
  },
  "step-failing": {
    exit: Exit.pending,
    blame: "machine",
    cause: "The {step} step has failed {times}, and is being tried again: {problem}",
    fix: "Mend that, and abcd goes on by itself. A step that keeps failing is given up in the end.",
  },
  "step-lost": {
    exit: Exit.pending,
    blame: "machine",
    cause: "It timed out, or lost its worker.",
    fix: "Look at `abcd server logs`.",
  },
  "watch-failing": {
    exit: Exit.pending,
    blame: "machine",
    cause: "A report could go unnoticed, because the worker cannot look at {what}: {problem}",
    fix: "{fix} The worker keeps looking by itself.",
  },
  "namespace-missing": {
    exit: Exit.usage,
    blame: "machine",
    cause: 'The Temporal server has no namespace "{namespace}".',
    fix: "Set TEMPORAL_NAMESPACE to your team's, or run `temporal operator namespace create {flags}`.",
  },
  "search-attributes-missing": {
    exit: Exit.usage,
    blame: "machine",
    cause: "The Temporal namespace lacks abcd's search attributes.",
    fix: "Run `{command}`.",
  },
  "demo-failed": {
    exit: Exit.refused,
    blame: "machine",
    cause: "A step of the demo failed.",
    fix: "Mend what the step reports. The demo needs only git, Node and a temporary folder that it can run programs from.",
  },
  "not-embedded": {
    exit: Exit.usage,
    blame: "machine",
    cause: "abcd is using the Temporal server at {address}, which has its own Web UI.",
    fix: "Open that server's Web UI (docs/team.md), or unset TEMPORAL_ADDRESS to use the embedded one.",
  },
} as const satisfies ReasonTable;
