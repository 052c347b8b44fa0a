import { proxyActivities, sleep } from "@temporalio/workflow";

const { look } = proxyActivities({ startToCloseTimeout: "1 minute" });

/** The plain way for a workflow to wait for a report. */
export async function timerLoop(polls, everyMs) {
  for (let poll = 0; poll < polls; poll++) {
    await sleep(everyMs);
    await look();
  }
}
