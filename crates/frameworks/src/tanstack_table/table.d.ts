// The parts of TanStack Table through which a row's data passes.

export interface Row<T> {
  id: string;
  index: number;
  original: T;
  subRows: Row<T>[];
  getParentRow(): Row<T>;
  getVisibleCells(): Cell<T>[];
}
export interface Cell<T, V = any> {
  row: Row<T>;
  getValue(): V;
  getContext(): CellContext<T, V>;
}
export interface RowModel<T> {
  rows: Row<T>[];
  flatRows: Row<T>[];
}
export interface Table<T> {
  getRow(id: string): Row<T>;
  getRowModel(): RowModel<T>;
  getCoreRowModel(): RowModel<T>;
  getFilteredRowModel(): RowModel<T>;
  getSelectedRowModel(): RowModel<T>;
  getFilteredSelectedRowModel(): RowModel<T>;
}
export interface CellContext<T, V = any> {
  row: Row<T>;
  cell: Cell<T, V>;
  table: Table<T>;
  getValue(): V;
}

export interface ColumnDef<T, V = any> {
  id?: string;
  accessorKey?: string;
  accessorFn?: (data: T, index: number) => V;
  header?: string | ((context: { table: Table<T>; column: any }) => any);
  cell?: (context: CellContext<T, V>) => any;
  sortingFn?: (left: Row<T>, right: Row<T>, column: string) => number;
  filterFn?: (row: Row<T>, column: string, filter: any) => boolean;
  columns?: ColumnDef<T>[];
  meta?: any;
}

export function createColumnHelper<T>(): {
  accessor<V>(read: (data: T) => V, column: ColumnDef<T, V>): ColumnDef<T, V>;
  accessor<K>(key: K, column: ColumnDef<T, T[K]>): ColumnDef<T, T[K]>;
  display(column: ColumnDef<T>): ColumnDef<T>;
  group(column: ColumnDef<T>): ColumnDef<T>;
};
export function useReactTable<T>(options: { data: T[]; columns: ColumnDef<T>[]; getRowId?: (data: T) => string; meta?: any }): Table<T>;
