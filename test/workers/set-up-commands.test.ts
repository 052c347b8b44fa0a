import { expect, test } from "vitest";
import { setUpCommands } from "../../workers/client/set-up-commands.ts";

test.each(["team.a1b2c.tmprl.cloud:7233", "us-east-1.aws.api.temporal.io:7233"])(
  "%s is set up with tcld, and keeps 90 days",
  (address) => {
    expect(setUpCommands({ address, namespace: "team.a1b2c" })).toEqual({
      namespace: expect.stringMatching(/^tcld namespace create --namespace team .*--retention-days 90 /),
      attributes: expect.stringMatching(
        /^tcld namespace search-attributes add --namespace team\.a1b2c .*--search-attribute AbcdDeadline=Datetime/,
      ),
    });
  },
);
