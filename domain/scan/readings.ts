import { isUtf8 } from "node:buffer";

interface Readings {
  /** Every text that the bytes could be. All are scanned, so that a wrong guess hides nothing. */
  readonly texts: readonly string[];
  /** False for bytes whose meaning is unknown, such as an archive's. */
  readonly isText: boolean;
}

const BYTE_ORDER_MARKS: Readonly<Record<string, string>> = { "255,254": "utf-16le", "254,255": "utf-16be" };

export function readingsOfBytes(bytes: Uint8Array): Readings {
  const as = (encoding: string): string => new TextDecoder(encoding).decode(bytes);
  const utf8 = as("utf-8");
  const wide = BYTE_ORDER_MARKS[bytes.subarray(0, 2).join()];
  if (wide) {
    const text = as(wide);
    return { texts: [...readingsOfText(text), utf8], isText: !text.includes("\0") && !text.includes("\ufffd") };
  }
  if (bytes.includes(0)) return { texts: readingsOfText(utf8), isText: false };
  return isUtf8(bytes) ? { texts: [utf8], isText: true } : { texts: [utf8, as("latin1")], isText: false };
}

/** A NUL either parts two strings, or is half of a UTF-16 character. */
export function readingsOfText(text: string): string[] {
  return text.includes("\0") ? [text, text.replaceAll("\0", "")] : [text];
}
