import { Exit } from "../exit.ts";
import { blame } from "./entry.ts";

export const serverReasons = {
  "temporal-missing": blame.machine(
    "abcd could not get Temporal's server from {source}.",
    "Install the `temporal` program (https://docs.temporal.io/cli), or set ABCD_TEMPORAL_BIN to its path.",
  ),
  "server-version": blame.machine(
    "The database was made by Temporal Server {made}, and {program} is {found}. Temporal does not migrate it.",
    "Set ABCD_TEMPORAL_BIN to a {made} server, or move {database} away to start afresh: `list` and `collect` still work from origin.",
    { exit: Exit.usage },
  ),
  "start-failed": blame.machine(
    "The {process} did not start.",
    "Read {log} and mend what it reports, then run `abcd server start`.",
  ),
  "temporal-unreachable": blame.machine(
    "Temporal at {address} cannot be reached.",
    "For a team's server, check TEMPORAL_ADDRESS and your login. For the embedded one, run `abcd server stop`, then any command.",
  ),
  "step-failing": blame.machine(
    "The {step} step has failed {times}, and is being tried again: {problem}",
    "Mend that, and abcd goes on by itself. A step that keeps failing is given up in the end.",
    { exit: Exit.pending },
  ),
  "step-lost": blame.machine("The step timed out, or lost its worker.", "Look at `abcd server logs`.", {
    exit: Exit.pending,
  }),
  "watch-failing": blame.machine(
    "A report could go unnoticed, because the worker cannot look at {what}: {problem}",
    "{fix} The worker keeps looking by itself.",
    { exit: Exit.pending },
  ),
  "namespace-missing": blame.machine(
    'The Temporal server has no namespace "{namespace}".',
    "Set TEMPORAL_NAMESPACE to your team's, or run `{command}`.",
    { exit: Exit.usage },
  ),
  "search-attributes-missing": blame.machine(
    "The Temporal namespace lacks abcd's search attributes.",
    "Run `{command}`.",
    { exit: Exit.usage },
  ),
  "demo-failed": blame.machine(
    "A step of the demo failed.",
    "Mend what the step reports. The demo needs only git, Node and a temporary folder that it can run programs from.",
  ),
  "not-embedded": blame.machine(
    "abcd is using the Temporal server at {address}, which has its own Web UI.",
    "Open that server's Web UI (docs/team.md), or unset TEMPORAL_ADDRESS to use the embedded one.",
    { exit: Exit.usage },
  ),
};
