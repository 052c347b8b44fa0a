export type { Reviewer } from "../../domain/review/settings.ts";
export { diagnoseReviewers } from "./diagnose.ts";
export { runReviewer } from "./run-reviewer.ts";
