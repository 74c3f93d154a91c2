/**
 * Half-written Markdown with its open emphasis closed, so that an action is in italics from its
 * first letter and no asterisk shows for a moment. Only the end changes, so offsets still hold.
 */
export function closeEmphasis(text: string): string {
  let end = text.length;
  while (end > 0 && /[\s*_]/.test(text.charAt(end - 1))) end--;
  const written = text.slice(0, end);
  const paragraph = written.split(/\n\s*\n/).at(-1) ?? "";

  const open: string[] = [];
  for (const { 0: run, index } of paragraph.matchAll(/\*+|_+/g)) {
    const before = paragraph[index - 1] ?? " ";
    const after = paragraph[index + run.length] ?? " ";
    const inWord = /\w/.test(before) && /\w/.test(after);
    if (inWord && run[0] === "_") continue;
    const closes = /\S/.test(before) && open.at(-1) === run[0] && (inWord || !/\w/.test(after));
    if (closes) open.splice(-run.length);
    else if (/\S/.test(after)) open.push(...run.slice(0, 3));
  }
  return written + open.reverse().join("");
}
