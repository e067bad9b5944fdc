import { type Column, withRoom } from "@feedaudit/logs";
import { eachColumn, type Rows } from "./rows";

/** Copies of runs of rows, one after another, in memory that is used again. */
export class RowBuffer {
  size = 0;
  private readonly room: Record<string, Column> = {};

  constructor(private readonly without: readonly (keyof Rows)[] = []) {}

  append(rows: Rows, start: number, end: number): void {
    const { room, size } = this;
    for (const name in rows) {
      if (this.without.includes(name as keyof Rows)) continue;
      const values = (rows[name as keyof Rows] as Column).subarray(start, end);
      room[name] = withRoom(room[name] ?? values.slice(0, 0), size + end - start);
      room[name].set(values, size);
    }
    this.size += end - start;
  }

  /** The buffer's own memory, which holds other rows once it has been emptied and filled again. */
  rows(): Rows {
    return eachColumn(this.room as unknown as Rows, (values) => values.subarray(0, this.size));
  }

  empty(): void {
    this.size = 0;
  }
}
