import { githubApi } from "../../adapters/forges/github/api.ts";
import { openForge } from "../../adapters/forges/registry.ts";
import { inScope } from "../../adapters/system/scope.ts";
import { REPO, testGithub } from "./github.ts";
import { testMachine } from "./scratch.ts";

/** A test that calls forge activities in this process. `work` runs in a scratch machine's environment. */
export function withForge(work) {
  return async (...row) => {
    const github = await testGithub();
    const machine = testMachine();
    const environment = { ...machine.env, ...github.env };
    const withVariables = (variables, call) => inScope({ environment: { ...environment, ...variables } }, call);
    const forge = await withVariables({ GH_REPO: REPO }, () => openForge({ root: machine.folder, originUrl: "" }));
    const api = githubApi(forge);
    await withVariables({}, () => work({ github, forge, api, machine, withVariables }, ...row));
  };
}

/** For `rejects.toMatchObject`. */
export function refused(code, rest = {}) {
  return { reason: { code }, ...rest };
}
