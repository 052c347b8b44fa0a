import { expect, test } from "vitest";
import { homePaths } from "../../../domain/scan/homes.ts";
import { replaceMatches } from "../../../domain/scan/match.ts";

const shortened = (text, ownHome = "/srv/kim") => replaceMatches(text, homePaths(text, ownHome), () => "~");

test.each([
  "/home/dashboard is blank after login",
  "Mend `/home/feed`, and /home/sign-in/.",
  "/home/dashboard/widgets and /home/settings/profile.json",
  "/Users/:id, /Users/42, /Users/profile, /home/index.html and GET /users/ada",
  "GET /home/wishlist gives 500",
  "The route /home/wishlist/shared is slow, and redirects to /home/gifts/new",
  "The /home/wishlist/shared page is slow",
  "/home/wishlist/:id and /home/wishlist/all?sort=new",
  '<a href="/home/wishlist/shared"> and app.example/#/home/wishlist/shared',
])("%j holds routes, and stays as it is", (text) => {
  expect(shortened(text)).toBe(text);
});

test.each([
  ["/home/alice/project/file.ts", "~/project/file.ts"],
  ["The build fails for /home/alice", "The build fails for ~"],
  ["url = /home/alice/repo", "url = ~/repo"],
  ["The page /home/alice/app/[id]/page.tsx, in /home/alice/{a,b}", "The page ~/app/[id]/page.tsx, in ~/{a,b}"],
  ["It is in /home/alice/project.", "It is in ~/project."],
  ["The page /home/alice/site/index.html", "The page ~/site/index.html"],
  ["/home/dashboard/.ssh/config", "~/.ssh/config"],
  ["cd /home/alice && HOME=/home/bo make", "cd ~ && HOME=~ make"],
  ["Her home folder is /home/alice.", "Her home folder is ~."],
  ["EACCES: permission denied, mkdir '/home/alice'", "EACCES: permission denied, mkdir '~'"],
  ["file:///home/dashboard, /var/home/alice, /Users/alice", "file://~, ~, ~"],
  ["/home/alice/a.ts:3:7 and /home/alice/b:3", "~/a.ts:3:7 and ~/b:3"],
  ["/home/kim is this person's, on another computer", "~ is this person's, on another computer"],
])("%j holds a home", (text, expected) => {
  expect(shortened(text)).toBe(expected);
});

test("one's own home is never a route", () => {
  expect(shortened("GET /home/dashboard", "/home/dashboard")).toBe("GET ~");
});
