import { execaSync } from "execa";
import { reservationBranch } from "../../../domain/branches.ts";
import { LONGEST_LEASE_MS, renderReservation } from "../../../domain/reservation.ts";
import { ASSISTED } from "../../support/hand-off.ts";
import { issue } from "../../support/records.ts";
import { PERSON } from "../../support/scratch.ts";

export function numbers(count) {
  return Array.from({ length: count }, (_, index) => index + 1);
}

/** Writes commits straight into origin. One with no `from` follows the last of its branch here, or has no parent. */
export function importCommits({ machine, origin }, commits) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const committer = `committer ${PERSON.name} <${PERSON.email}> ${Math.floor(Date.now() / 1000)} +0000\n`;
  const stream = commits.flatMap(({ branch, from, message, files = {} }) => [
    `commit refs/heads/${branch}\n${committer}${data(message)}${from ? `from ${from}\n` : ""}`,
    ...Object.entries(files).map(([path, text]) => `M 644 inline ${path}\n${data(text)}`),
  ]);
  execaSync("git", ["fast-import", "--quiet"], {
    cwd: origin,
    env: machine.env,
    extendEnv: false,
    input: stream.join(""),
  });
  machine.git(origin, "pack-refs", "--all");
}

/** Puts the open issues iss-1 to iss-<count> on the default branch, and gives its tip. */
export function publishIssues(repository, count, fieldsOf = () => ({})) {
  const files = Object.fromEntries(numbers(count).flatMap((id) => Object.entries(issue(id, fieldsOf(id)))));
  const from = repository.originGit("rev-parse", "trunk");
  importCommits(repository, [{ branch: "trunk", from, message: "File the issues", files }]);
  return repository.originGit("rev-parse", "trunk");
}

export function workBranch(item) {
  return `fake/abcd-wip/${item}`;
}

export function workCommit(item, base) {
  const files = { [`work/${item}.txt`]: `Mended for ${item}.\n` };
  return { branch: workBranch(item), from: base, message: `Mend ${item}${ASSISTED}`, files };
}

export function reservationCommit(item, isReleased) {
  const claimedAt = new Date();
  const expiresAt = new Date(claimedAt.getTime() + (isReleased ? 0 : LONGEST_LEASE_MS));
  const reservation = { item, holder: "h_bench", copy: "bench", footprint: [], claimedAt, expiresAt, isReleased };
  return { branch: reservationBranch(item), message: renderReservation(reservation) };
}
