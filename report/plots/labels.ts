// Fits text into plots without a browser to measure it.
import { FONT_SIZE } from "./theme.ts";

/** Rough widths in ems, which err on the wide side. */
function emsOf(character: string): number {
  if (/[ .,:;|!'ijlt()[\]]/.test(character)) return 0.3;
  if (/[mwMW@%…]/.test(character) || character >= "\u2e80") return 1;
  return character === character.toLowerCase() ? 0.57 : 0.74;
}

export function textWidth(text: string, fontSize = FONT_SIZE): number {
  let ems = 0;
  for (const character of text) ems += emsOf(character);
  return ems * fontSize;
}

/** Cuts from the middle, because long labels often differ only at their ends. */
export function shorten(text: string, width: number, fontSize = FONT_SIZE): string {
  if (textWidth(text, fontSize) <= width) return text;
  const characters = [...text];
  let head = "";
  let tail = "";
  for (let i = 0; 2 * i + 1 < characters.length; i++) {
    const longerHead = head + characters[i];
    const longerTail = characters[characters.length - 1 - i] + tail;
    if (textWidth(`${longerHead}…${longerTail}`, fontSize) > width) break;
    head = longerHead;
    tail = longerTail;
  }
  return `${head}…${tail}`;
}
