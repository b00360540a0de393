export declare class ComponentFixture<T> { componentInstance: T }

export interface TestModuleMetadata { declarations?: any[]; imports?: any[]; providers?: any[]; schemas?: any[] }

export declare class TestBed {
  static configureTestingModule(module: TestModuleMetadata): typeof TestBed;
  static createComponent<T>(component: new (...values: any[]) => T): ComponentFixture<T>;
  static inject<T>(token: new (...values: any[]) => T): T;
}
