// Node's `events` module. Many classes extend its emitter, and its methods return them.

type Listener = (...values: any[]) => any;

declare class EventEmitter {
  static EventEmitter: typeof EventEmitter;
  static once(emitter: any, event: any): Promise<any[]>;
  on(event: any, listener: Listener): this;
  once(event: any, listener: Listener): this;
  off(event: any, listener: Listener): this;
  addListener(event: any, listener: Listener): this;
  prependListener(event: any, listener: Listener): this;
  prependOnceListener(event: any, listener: Listener): this;
  removeListener(event: any, listener: Listener): this;
  removeAllListeners(event?: any): this;
  setMaxListeners(count: number): this;
  getMaxListeners(): number;
  emit(event: any, ...values: any[]): boolean;
  listeners(event: any): Listener[];
  rawListeners(event: any): Listener[];
  listenerCount(event: any): number;
  eventNames(): string[];
}

export { EventEmitter };
export = EventEmitter;
