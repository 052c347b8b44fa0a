/** One row of `abcd doctor`. Only `fail` makes it exit non-zero. */
export type Diagnosis =
  | { readonly name: string; readonly status: "ok"; readonly detail: string }
  | {
      readonly name: string;
      readonly status: "warn" | "not configured" | "fail";
      readonly detail: string;
      readonly fix: string;
    };
