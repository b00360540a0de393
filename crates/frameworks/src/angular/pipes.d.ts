// Angular's own pipes, each under the name that templates use. No code imports this module.

export declare class async {
  transform<T>(source: PromiseLike<T>): T;
  transform<T>(source: { subscribe(next: (value: T) => void): any }): T;
}
export declare class keyvalue {
  transform<K, V>(source: Map<K, V>, order?: any): { key: K; value: V }[];
  transform<T>(source: T, order?: any): { key: string; value: T[keyof T] }[];
}
export declare class slice { transform<T>(source: T, start: number, end?: number): T }

declare class Formatting { transform(...values: any[]): string }
export declare class currency extends Formatting {}
export declare class date extends Formatting {}
export declare class json extends Formatting {}
export declare class lowercase extends Formatting {}
export declare class percent extends Formatting {}
export declare class titlecase extends Formatting {}
export declare class uppercase extends Formatting {}
export { Formatting as number };
