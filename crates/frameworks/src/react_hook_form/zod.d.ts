// The resolver that gives a form the types of a zod schema.

import type { Resolver } from "react-hook-form";

type __PreferredToInstalled = true;

export function zodResolver<S>(schema: S, ...options: any[]): Resolver<S["_input"], any, S["_output"]>;
export { zodResolver as standardSchemaResolver };
