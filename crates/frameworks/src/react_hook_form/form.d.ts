// React Hook Form: a form's values, and the paths that name parts of them.

type __PreferredToInstalled = true;

export type FieldValues = any;
export type Path<T> = string;
export { Path as FieldPath, Path as FieldArrayPath, Path as ArrayPath };
export type DefaultValues<T> = T;
export type DeepPartial<T> = T;

// The strings that are given as this are paths into `T`.
interface Within<T> {
  __values?: T;
}
type Part<T, Name> = T extends (infer Item)[] ? Item : T[Name];
export type PathValue<T, Name> = Name extends `${infer First}.${infer Rest}` ? PathValue<Part<T, First>, Rest> : Part<T, Name>;
type Selected<T, Name> = Name extends string ? PathValue<T, Name> : { [K in keyof Name]: PathValue<T, Name[K]> };
export { PathValue as FieldPathValue };

export interface FieldError {
  type: string;
  message?: string;
}
export type FieldErrors<T = any> = { [K in keyof T]?: FieldErrors<T[K]> & FieldError };
type Marks<T> = { [K in keyof T]?: Marks<T[K]> };
export interface FormState<T> {
  errors: FieldErrors<T>;
  dirtyFields: Marks<T>;
  touchedFields: Marks<T>;
  defaultValues?: T;
}

export interface Control<T = any> extends Within<T> {}
export interface Resolver<T = any, Context = any, Result = T> extends Within<T> {
  __result?: Result;
}
export type SubmitHandler<T> = (values: T, event?: any) => any;
export type SubmitErrorHandler<T> = (errors: FieldErrors<T>, event?: any) => any;

export interface UseFormWatch<T> {
  (): T;
  (listener: (values: T, change: any) => any): { unsubscribe(): void };
  <Name>(name: Name & Within<T>, initial?: any): Selected<T, Name>;
}
export type UseFormGetValues<T> = UseFormWatch<T>;
export type UseFormSetValue<T> = <Name>(name: Name & Within<T>, value: PathValue<T, Name>, options?: any) => void;
export type UseFormRegister<T> = (name: Within<T>, options?: any) => { name: string };

export interface UseFormReturn<T = any, Context = any, Result = T> {
  control: Control<T>;
  formState: FormState<T>;
  handleSubmit(valid: SubmitHandler<Result>, invalid?: SubmitErrorHandler<T>): (event?: any) => Promise<void>;
  watch: UseFormWatch<T>;
  getValues: UseFormGetValues<T>;
  setValue: UseFormSetValue<T>;
  register: UseFormRegister<T>;
  unregister(name?: Within<T>, options?: any): void;
  reset(values?: T | ((values: T) => T), options?: any): void;
  resetField(name: Within<T>, options?: any): void;
  setError(name: Within<T>, error: FieldError, options?: any): void;
  clearErrors(name?: Within<T>): void;
  setFocus(name: Within<T>, options?: any): void;
  trigger(name?: Within<T>, options?: any): Promise<boolean>;
  getFieldState(name: Within<T>, state?: any): { error?: FieldError };
}

export interface UseFormProps<T = any, Context = any, Result = T> {
  resolver?: Resolver<T, Context, Result>;
  defaultValues?: NoInfer<T> | (() => Promise<NoInfer<T>>);
  values?: NoInfer<T>;
  context?: Context;
}
export function useForm<T, Context = any, Result = T>(options: UseFormProps<T, Context, Result> & { resolver: any }): UseFormReturn<T, Context, Result>;
export function useForm<T, Context = any, Result = T>(options?: { defaultValues?: T; values?: T }): UseFormReturn<T, Context, Result>;
export function useFormContext<T>(): UseFormReturn<T>;
export function useFormState<T>(options?: { control?: Control<T> }): FormState<T>;

export function useWatch<T, Name>(options: { control?: Control<T>; name: Name; defaultValue?: any }): Selected<T, Name>;
export function useWatch<T>(options?: { control?: Control<T> }): T;

export interface ControllerRenderProps<T = any, Name = any> {
  name: Name;
  value: PathValue<T, Name>;
  onChange(...event: any[]): void;
}
export interface UseControllerProps<T = any, Name = any> {
  control?: Control<T>;
  name: Name;
}
export interface UseControllerReturn<T = any, Name = any> {
  field: ControllerRenderProps<T, Name>;
  fieldState: { error?: FieldError };
  formState: FormState<T>;
}
export interface ControllerProps<T = any, Name = any> extends UseControllerProps<T, Name> {
  render: (state: UseControllerReturn<T, Name>) => any;
}
export function useController<T, Name>(options: UseControllerProps<T, Name>): UseControllerReturn<T, Name>;
export function Controller<T, Name>(props: ControllerProps<T, Name>): any;

type Item<T, Name> = PathValue<T, Name>[number];
export type FieldArrayWithId<T, Name> = Item<T, Name>;
export interface UseFieldArrayReturn<T = any, Name = any> {
  fields: Item<T, Name>[];
  append(item: Item<T, Name> | Item<T, Name>[], options?: any): void;
  prepend(item: Item<T, Name> | Item<T, Name>[], options?: any): void;
  insert(index: number, item: Item<T, Name> | Item<T, Name>[], options?: any): void;
  update(index: number, item: Item<T, Name>): void;
  replace(items: Item<T, Name>[]): void;
}
export function useFieldArray<T, Name>(options: UseControllerProps<T, Name>): UseFieldArrayReturn<T, Name>;
