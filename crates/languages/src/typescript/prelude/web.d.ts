// What browsers and Node both offer. Types left out of this file are simply external.

declare class Headers implements Iterable<[string, string]> {
  get(name: string): string;
  set(name: string, value: any): void;
  append(name: string, value: any): void;
  has(name: string): boolean;
  delete(name: string): void;
  forEach(visit: (value: string, name: string) => any): void;
  entries(): IterableIterator<[string, string]>;
  keys(): IterableIterator<string>;
  values(): IterableIterator<string>;
}

declare class URLSearchParams extends Headers {
  size: number;
  getAll(name: string): string[];
  sort(): void;
}

declare class URL {
  href: string;
  origin: string;
  protocol: string;
  username: string;
  password: string;
  host: string;
  hostname: string;
  port: string;
  pathname: string;
  search: string;
  searchParams: URLSearchParams;
  hash: string;
}

interface Body {
  body: ReadableStream<any>;
  bodyUsed: boolean;
  headers: Headers;
  url: string;
  clone(): this;
  json(): Promise<any>;
  text(): Promise<string>;
  blob(): Promise<Blob>;
  arrayBuffer(): Promise<ArrayBuffer>;
  formData(): Promise<FormData>;
}

declare class Request implements Body {
  constructor(resource: any, options?: RequestInit);
  method: string;
  signal: AbortSignal;
}

declare class Response implements Body {
  constructor(body?: any, options?: ResponseInit);
  ok: boolean;
  status: number;
  statusText: string;
  type: string;
  redirected: boolean;
  static json(value: any, options?: ResponseInit): Response;
  static redirect(location: any, status?: number): Response;
  static error(): Response;
}

declare function fetch(resource: any, options?: RequestInit): Promise<Response>;

declare class AbortController {
  signal: AbortSignal;
  abort(reason?: any): void;
}

declare class ReadableStream<T = any> implements AsyncIterable<T> {
  constructor(source?: UnderlyingSource<T>, strategy?: any);
  locked: boolean;
  cancel(reason?: any): Promise<void>;
  getReader(): ReadableStreamDefaultReader<T>;
  pipeThrough<U>(transform: TransformStream<T, U>): ReadableStream<U>;
  pipeTo(destination: any, options?: StreamPipeOptions): Promise<void>;
  tee(): [ReadableStream<T>, ReadableStream<T>];
}

interface UnderlyingSource<T> {
  type?: string;
  start?(controller: ReadableStreamDefaultController<T>): any;
  pull?(controller: ReadableStreamDefaultController<T>): any;
  cancel?(reason: any): any;
}

interface ReadableStreamDefaultController<T = any> {
  desiredSize: number;
  enqueue(chunk: T): void;
  close(): void;
  terminate(): void;
  error(reason?: any): void;
}

interface ReadableStreamDefaultReader<T = any> {
  closed: Promise<void>;
  read(): Promise<IteratorResult<T>>;
  cancel(reason?: any): Promise<void>;
  releaseLock(): void;
}

declare class TransformStream<I = any, O = any> {
  constructor(transformer?: {
    start?(controller: ReadableStreamDefaultController<O>): any;
    transform?(chunk: I, controller: ReadableStreamDefaultController<O>): any;
    flush?(controller: ReadableStreamDefaultController<O>): any;
  });
  readable: ReadableStream<O>;
  writable: WritableStream<I>;
}

declare class CustomEvent<T = any> extends Event {
  constructor(type: string, options?: { detail?: T; bubbles?: boolean; cancelable?: boolean });
  detail: T;
}

// What a tag's `on…` attribute takes. Whatever is read from the event is the browser's.
type IntrinsicEventHandler = (received: typeof event) => any;
