import { Signal } from "@angular/core";
import { Observable, OperatorFunction } from "rxjs";

export declare function toSignal<T>(source: Observable<T>, options?: any): Signal<T>;
export declare function toObservable<T>(source: Signal<T>, options?: any): Observable<T>;
export declare function takeUntilDestroyed<T>(reference?: any): OperatorFunction<T, T>;
