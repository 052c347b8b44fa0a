import { expect, test } from "vitest";
import { withoutLogins } from "../../domain/tool-settings.ts";

// biome-ignore format: a table
test.for([
  [".npmrc", "registry=https://me:hunter2@mirror.example/\r\n//mirror.example/:_authToken=hunter2\r\n"],
  [".config/pip/pip.conf", "[global]\nindex-url = https://hunter2@mirror.example/simple\n"],
  [".cargo/config.toml", '[registries.ours]\nindex = "https://mirror.example"\ntoken = "hunter2"\n[env]\nKEY = "hunter2"'],
  [".m2/settings.xml", "<settings><servers><password>hunter2</password></servers><mirrors><url>https://mirror.example</url></mirrors></settings>"],
])("a gate's %s names the mirror, and not the login", ([path, text]) => {
  expect(withoutLogins(path, text)).toContain("mirror.example");
  expect(withoutLogins(path, text)).not.toContain("hunter2");
});
