export declare class ComponentFixture<T> { componentInstance: T }

export declare class TestBed {
  static createComponent<T>(component: new (...values: any[]) => T): ComponentFixture<T>;
  static inject<T>(token: new (...values: any[]) => T): T;
}
