/**
 * Fills Arrow's buffers as each row comes. Arrow's own builders run at less than half the speed, and rows that wait
 * for a whole batch are copied by every garbage collection.
 */
import {
  type Data,
  DataType,
  type List,
  makeData,
  RecordBatch,
  Schema,
  type Struct,
  type Utf8,
} from "apache-arrow";
import { type RowKind, rowType } from "./columns.ts";

interface Column {
  add(value: unknown): void;
  /** Gives the values so far, and starts afresh. */
  take(): Data;
}

/** Up to here, a loop copies a text faster than a call into Node. */
const SHORT_TEXT = 24;

class TextColumn implements Column {
  private bytes = Buffer.allocUnsafeSlow(1024);
  private ends = [0];
  private end = 0;

  constructor(private readonly type: Utf8) {}

  add(text: string): void {
    const { end } = this;
    const room = end + 3 * text.length;
    if (room > this.bytes.length) this.bytes = Buffer.concat([this.bytes.subarray(0, end)], 2 * room);
    const { bytes } = this;
    let copied = 0;
    if (text.length <= SHORT_TEXT) {
      for (let code; copied < text.length && (code = text.charCodeAt(copied)) < 128; copied++)
        bytes[end + copied] = code;
    }
    this.ends.push((this.end += copied === text.length ? copied : bytes.write(text, end)));
  }

  take(): Data {
    const { type, ends, bytes, end } = this;
    [this.ends, this.end] = [[0], 0];
    const data = Uint8Array.prototype.slice.call(bytes, 0, end);
    return makeData({ type, length: ends.length - 1, valueOffsets: Int32Array.from(ends), data });
  }
}

class IntegerColumn implements Column {
  private values: number[] = [];

  constructor(private readonly type: DataType) {}

  add(value: number): void {
    this.values.push(value);
  }

  take(): Data {
    const words = new Int32Array(2 * this.values.length);
    this.values.splice(0).forEach((value, row) => {
      words[2 * row] = value;
      words[2 * row + 1] = Math.floor(value / 2 ** 32);
    });
    return makeData({ type: this.type, data: new BigInt64Array(words.buffer) } as never);
  }
}

class TokensColumn implements Column {
  private tokens = new Uint16Array(1024);
  private ends = [0];
  private end = 0;

  constructor(private readonly type: List) {}

  add(tokens: ArrayLike<number>): void {
    const { end, tokens: before } = this;
    this.ends.push((this.end += tokens.length));
    if (this.end > before.length) (this.tokens = new Uint16Array(2 * this.end)).set(before);
    this.tokens.set(tokens, end);
  }

  take(): Data {
    const { type, ends, tokens, end } = this;
    [this.ends, this.end] = [[0], 0];
    const child = makeData({ type: type.valueType, data: tokens.slice(0, end) });
    return makeData({ type, length: ends.length - 1, valueOffsets: Int32Array.from(ends), child });
  }
}

class ListColumn implements Column {
  private readonly items: Column;
  private ends = [0];

  constructor(private readonly type: List) {
    this.items = columnOf(type.valueType);
  }

  add(items: unknown[]): void {
    for (const item of items) this.items.add(item);
    this.ends.push(this.ends[this.ends.length - 1]! + items.length);
  }

  take(): Data {
    const { type, ends, items } = this;
    this.ends = [0];
    return makeData({
      type,
      length: ends.length - 1,
      valueOffsets: Int32Array.from(ends),
      child: items.take(),
    });
  }
}

class StructColumn implements Column {
  length = 0;
  private readonly fields: { name: string; column: Column }[];

  constructor(protected readonly type: Struct) {
    this.fields = type.children.map(({ name, type: inner }) => ({ name, column: columnOf(inner) }));
  }

  add(record: object): void {
    for (const { name, column } of this.fields) column.add((record as Record<string, unknown>)[name]);
    this.length++;
  }

  take(): Data<Struct> {
    const { type, length } = this;
    this.length = 0;
    return makeData({ type, length, children: this.fields.map(({ column }) => column.take()) });
  }
}

function columnOf(type: DataType): Column {
  if (DataType.isUtf8(type)) return new TextColumn(type);
  if (DataType.isStruct(type)) return new StructColumn(type);
  if (!DataType.isList(type)) return new IntegerColumn(type);
  return DataType.isInt(type.valueType) ? new TokensColumn(type) : new ListColumn(type);
}

export class BatchBuilder extends StructColumn {
  constructor(kind: RowKind, hasHorizon: boolean) {
    super(rowType(kind, hasHorizon));
  }

  takeBatch(): RecordBatch {
    return new RecordBatch(new Schema(this.type.children), this.take());
  }
}
