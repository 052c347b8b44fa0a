import { expect, test } from "vitest";
import { renderReservation } from "../../domain/reservation.ts";
import { beginArguments, cloudClone, notifyAndWait, project, send, session } from "../support/hand-off.ts";
import { fileMachine } from "../support/scratch.ts";

const [mine, theirs] = [fileMachine(), fileMachine()];
const BRANCH = "abcd-reserved/iss-1";
const acts = (repository) => repository.originGit("log", "--reverse", "--format=%s", BRANCH).split("\n");

/** Another program's claim, which expired `minutesAgo`. */
function claimByStranger(repository, minutesAgo) {
  const expiresAt = new Date(Date.now() - minutesAgo * 60_000);
  const claim = {
    item: "iss-1",
    holder: "a-login",
    copy: "c",
    footprint: [],
    claimedAt: new Date(expiresAt - 3_600_000),
    expiresAt,
  };
  const parent = repository.originGit("branch", "--list", BRANCH) ? ["-p", BRANCH] : [];
  const tree = repository.originGit("hash-object", "-w", "-t", "tree", "/dev/null");
  repository.originGit(
    "branch",
    "-f",
    BRANCH,
    repository.originGit("commit-tree", ...parent, "-m", renderReservation(claim), tree),
  );
}

test("ten sends of one item at once, from two clones with two homes, make exactly one launch", async () => {
  const here = await project(mine);
  const clones = [here, theirs.clone(here.origin)];
  const sends = await Promise.all(
    Array.from({ length: 10 }, (_, index) => clones[index % 2].abcd(["send", "iss-1", "--json"])),
  );
  expect(here.briefs()).toHaveLength(1);
  const winner = sends.findIndex(({ exitCode }) => exitCode === 0) % 2;
  expect(sends.map(({ exitCode }) => exitCode)).toEqual(sends.map((_, index) => (index % 2 === winner ? 0 : 3)));
  expect(acts(here)).toEqual(["abcd reservation: iss-1"]);
  expect((await clones[1 - winner].abcd(["list", "--json"])).json).toMatchObject([{ item: "iss-1", state: "working" }]);

  const cloud = await session(here);
  cloud.work({ "total.txt": "6\n" });
  await cloud.handBack();
  expect((await notifyAndWait(clones[winner])).json.state).toBe("passed");
  expect(acts(here).at(-1)).toBe("abcd reservation released: iss-1");
  expect((await clones[1 - winner].abcd(["send", "iss-1", "--json"])).json.error.code).toBe("work-waiting");
});

test("a reservation made by hand holds off others, and --take-over moves only one's own", async () => {
  const here = await project(mine);
  const [myOtherCopy, there] = [mine.clone(here.origin), theirs.clone(here.origin)];
  const attempt = async (clone, ...args) => {
    const { exitCode, json } = await clone.abcd([...args, "iss-1", "--json"]);
    return [exitCode, json.error?.code];
  };
  expect(await attempt(here, "reserve")).toEqual([0, undefined]);
  expect(here.originGit("ls-tree", BRANCH)).toBe("");
  expect(here.originGit("log", "-1", "--format=%b", BRANCH)).toMatch(
    /^Abcd-Reservation: iss-1\nAbcd-Holder: h_\w{32}\nAbcd-Copy: \w{32}\nAbcd-Footprint: \.abcd\/work\/issues\/open\/iss-1-total\.md\n/,
  );
  expect(await attempt(there, "send")).toEqual([3, "item-held"]);
  expect(await attempt(there, "reserve", "--take-over")).toEqual([3, "item-held"]);
  expect(await attempt(there, "release", "--take-over")).toEqual([3, "item-held"]);
  expect(await attempt(myOtherCopy, "reserve")).toEqual([3, "held-by-other-copy"]);
  expect(await attempt(myOtherCopy, "reserve", "--take-over")).toEqual([0, undefined]);
  expect(await attempt(myOtherCopy, "release")).toEqual([0, undefined]);
  expect(await attempt(there, "reserve")).toEqual([0, undefined]);
});

test("begin goes on under a lapsed claim of another's, and stops under a live one", async () => {
  const repository = await project(mine);
  await send(repository);
  const begin = () => cloudClone(repository).cloud([...beginArguments(repository.briefs()[0]), "--json"]);
  claimByStranger(repository, 10);
  expect((await begin()).exitCode).toBe(0);
  claimByStranger(repository, -10);
  expect(await begin()).toMatchObject({ exitCode: 3, stdout: expect.stringContaining("reservation-lost") });
  await repository.abcd(["cancel", "iss-1"]);
  expect(repository.originGit("log", "-1", "--format=%B", BRANCH)).toMatch(/^abcd reservation: iss-1[\s\S]*a-login/);
});

test("a session's hand-back kind is published, and a person's later release carries it forward until the record changes", async () => {
  const repository = await project(mine);
  await send(repository);
  await (await session(repository)).handBack("stopped", "--kind", "design-finding");
  await notifyAndWait(repository);
  const record = repository.git("ls-files", ".abcd/work/issues");
  const standing = `Abcd-Handed-Back: design-finding\nAbcd-Record: ${repository.git("rev-parse", `trunk:${record}`)}`;
  const last = () => repository.originGit("log", "-1", "--format=%B", BRANCH);
  expect(last()).toContain(standing);

  expect((await repository.abcd(["reserve", "iss-1"])).stderr).toContain("handed back as design-finding");
  await repository.abcd(["release", "iss-1"]);
  expect(last()).toContain(standing);
  repository.publish({ [record]: `${repository.git("show", `trunk:${record}`)}\n\nDecided.\n` });
  await repository.abcd(["reserve", "iss-1"]);
  await repository.abcd(["release", "iss-1"]);
  expect(last()).not.toContain("Handed-Back");
});
