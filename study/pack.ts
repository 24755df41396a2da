// Plain data as bytes: one line of text in devalue's format, then the typed arrays, little-endian and never copied.
import { parse, stringify } from "devalue";

const ARRAYS = { Float64Array, Float32Array, Int32Array, Uint32Array, Uint8Array };
type ArrayName = keyof typeof ARRAYS;
const NEWLINE = 10;
const FEW_LABELS = 100;

/** `reducers` stand in for values of their choice, as in devalue. */
export function pack(value: unknown, reducers: Record<string, (value: unknown) => unknown> = {}): Uint8Array[] {
  const arrays: Uint8Array[] = [];
  let end = 0;
  function numbers(view: unknown): unknown {
    const name = ArrayBuffer.isView(view) && Object.entries(ARRAYS).find(([, type]) => view instanceof type)?.[0];
    if (!name) return undefined;
    arrays.push(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
    end += view.byteLength;
    return [name, end - view.byteLength, end];
  }
  /** devalue takes ten times as long as JSON over the labels of many levels. */
  function labels(list: unknown): unknown {
    const isLabels = Array.isArray(list) && list.length > FEW_LABELS && list.every((item) => typeof item === "string");
    return isLabels && Buffer.from(JSON.stringify(list));
  }
  return [Buffer.from(`${stringify(value, { ...reducers, labels, numbers })}\n`), ...arrays];
}

/** The arrays come in shared memory, so that worker threads can read them. */
export function unpack(bytes: Buffer): unknown {
  const start = bytes.indexOf(NEWLINE) + 1;
  return parse(bytes.toString("utf8", 0, start), {
    labels: (text: Uint8Array) => JSON.parse(Buffer.from(text).toString()),
    numbers([name, from, to]: [ArrayName, number, number]) {
      const source = bytes.subarray(start + from, start + to);
      const memory = new SharedArrayBuffer(source.length);
      new Uint8Array(memory).set(source);
      return new (ARRAYS[name] as Float64ArrayConstructor)(memory);
    },
  });
}
