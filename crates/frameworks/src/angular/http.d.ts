import { Observable } from "rxjs";

// `observe` gives responses or events in place of the body.
interface Observing { observe: string }

export declare class HttpClient {
  get<T>(url: string, options: Observing): Observable<any>;
  get<T>(url: string, options?: any): Observable<T>;
  delete<T>(url: string, options: Observing): Observable<any>;
  delete<T>(url: string, options?: any): Observable<T>;
  post<T>(url: string, body: any, options: Observing): Observable<any>;
  post<T>(url: string, body: any, options?: any): Observable<T>;
  put<T>(url: string, body: any, options: Observing): Observable<any>;
  put<T>(url: string, body: any, options?: any): Observable<T>;
  patch<T>(url: string, body: any, options: Observing): Observable<any>;
  patch<T>(url: string, body: any, options?: any): Observable<T>;
}
