const RUN = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** The segmenter's time grows faster than its input, so a long run goes in pieces. */
const CHUNK = /.{1,500}/gu;

let segmenter: Intl.Segmenter | undefined;

/** Whether `text` has letters of a script that is written without spaces between words. */
export const isUnspaced = (text: string): boolean => UNSPACED.test(text);

/** The unbroken runs of letters and digits in `text`, in lower case. */
export const runsOf = (text: string): string[] => text.normalize('NFC').toLowerCase().match(RUN) ?? [];

/** The words of `text` in order, in lower case. Scripts without spaces are segmented by dictionary. */
export function wordsOf(text: string): string[] {
  const runs = runsOf(text);
  return isUnspaced(text) ? runs.flatMap((run) => (isUnspaced(run) ? segment(run) : run)) : runs;
}

function segment(run: string): string[] {
  const words = (segmenter ??= new Intl.Segmenter('en', { granularity: 'word' }));
  return (run.match(CHUNK) ?? []).flatMap((chunk) => Array.from(words.segment(chunk), (part) => part.segment));
}
