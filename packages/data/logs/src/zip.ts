import { createReadStream } from "node:fs";
import { InputError, messageOf } from "@crosstrain/core";
import { inflateSync, Unzip, UnzipPassThrough } from "fflate";
import { decompress } from "fzstd";

const MAX_BYTES = 400e6;

/** By zip's numbers: stored, deflate and zstd. */
const METHODS: Record<number, (bytes: Uint8Array) => Uint8Array> = {
  0: (bytes) => bytes,
  8: (bytes) => inflateSync(bytes),
  93: (bytes) => decompress(bytes),
};

/** Streams the text of the wanted members, in the order in which they were written. The others are not unpacked. */
export async function* readZip(file: string, wanted: RegExp): AsyncGenerator<[name: string, text: string]> {
  const ready: [string, string][] = [];
  const archive = new Unzip((member) => {
    const { name, compression, originalSize = 0 } = member;
    const parts: Uint8Array[] = [];
    member.ondata = (error, bytes, isLast) => {
      if (error) throw error;
      if (!wanted.test(name)) return;
      if (originalSize > MAX_BYTES) throw new Error(`${name} is past the limit of ${MAX_BYTES} bytes`);
      parts.push(bytes);
      if (isLast) ready.push([name, Buffer.from(METHODS[compression]!(Buffer.concat(parts))).toString()]);
    };
    member.start();
  });
  for (const method of Object.keys(METHODS)) {
    archive.register(
      class extends UnzipPassThrough {
        static override compression = Number(method);
      },
    );
  }
  try {
    for await (const bytes of createReadStream(file)) {
      archive.push(bytes as Buffer);
      yield* ready.splice(0);
    }
    archive.push(new Uint8Array(), true);
  } catch (error) {
    throw new InputError(`${file} is cut short or damaged (${messageOf(error)}).`);
  }
  yield* ready;
}
