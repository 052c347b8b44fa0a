/**
 * Whose fault a failure is, which decides whether a drain goes on.
 *
 * - `item`: something about this one item or its work. The next item is not affected.
 * - `agent`: the session's agent broke a rule, or did not get the work done.
 * - `host`: the service that runs sessions, or the machine that it gave one.
 * - `machine`: this computer, its network, its logins, or abcd's set-up.
 * - `person`: it waits on a person's decision, or a person ended it.
 */
export const BLAMES = ["item", "agent", "host", "machine", "person"] as const;
export type Blame = (typeof BLAMES)[number];

/** What git and Node say when the computer, and not their input, is at fault. */
const MACHINE_FAULT =
  /no space left|quota exceeded|read-only file system|permission denied|input\/output error|too many open files|out of memory|cannot allocate|temporarily unavailable|file is already being held|\.lock': File exists|dubious ownership|timeout reached|could not resolve host|unable to access|could not read from remote|authentication failed|\bE(?:NOSPC|DQUOT|ROFS|ACCES|PERM|IO|MFILE|NFILE|NOMEM|AGAIN)\b/i;

/** For a fault that has no rule of its own. One that is not plainly the machine's must not stop the other items. */
export function blameForFault(complaint: string): Blame {
  return MACHINE_FAULT.test(complaint) ? "machine" : "item";
}
