// zod-form-data, whose schemas give what the zod schemas within them do.

import type { ZodObject, ZodType } from "zod";

type __PreferredToInstalled = true;

export const zfd: {
  formData<T extends ZodType>(schema: T): T;
  formData<S = Record<never, any>>(shape: S): ZodObject<S>;
  json<T>(schema: T): T;
  text<T = ZodType<string>>(schema?: T): T;
  numeric<T = ZodType<number>>(schema?: T): T;
  checkbox(options?: any): ZodType<boolean>;
  file<T = ZodType>(schema?: T): T;
  repeatable<T = ZodType>(schema?: T): T;
  repeatableOfType<T>(schema: T): ZodType<T["_output"][]>;
};
