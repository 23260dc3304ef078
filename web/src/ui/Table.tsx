import type { ReactNode } from "react";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  isNumber?: boolean;
  /** Left out on a phone. */
  isWideOnly?: boolean;
}

const classOf = <Row,>(column: Column<Row>) =>
  `${column.isNumber ? "number" : ""} ${column.isWideOnly ? "wide-only" : ""}`;

export function Table<Row>(props: {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  rowKey?: (row: Row) => string;
}) {
  const { label, columns, rows, rowKey } = props;
  return (
    <div className="table">
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map((column, at) => (
              <th key={at} className={classOf(column)}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowKey?.(row) ?? index}>
              {columns.map((column, at) => (
                <td key={at} className={classOf(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
