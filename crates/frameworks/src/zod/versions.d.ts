// zod's other entry points have the same names.

export * from "zod";
export { default } from "zod";

type __PreferredToInstalled = true;
