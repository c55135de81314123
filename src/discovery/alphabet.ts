const between = (first: string, last: string): string[] => {
  const start = first.charCodeAt(0);
  return Array.from({ length: last.charCodeAt(0) - start + 1 }, (_, i) => String.fromCharCode(start + i));
};

/** The basic letters of scripts that have few. Any other character is tried once a record has shown it. */
const ALPHABETS: readonly (readonly string[])[] = [
  between('a', 'z'),
  [...between('а', 'я'), 'ё'],
  between('α', 'ω'),
  between('ա', 'ֆ'),
  between('ა', 'ჰ'),
  between('א', 'ת'),
  [...between('ء', 'غ'), ...between('ف', 'ي')],
  [...between('अ', 'ऋ'), ...between('ए', 'ह')],
  between('ก', 'ฮ'),
];

/** A database may take these for wildcards. */
const WILDCARDS = new Set('%_*?\\[');

/** Which characters follow which in a field's values, in lower case. */
export class Alphabet {
  /** Counts by the character before, or by '' at the start. */
  private readonly following = new Map<string, Map<string, number>>();
  private readonly counts = new Map<string, number>();
  private length = 0;

  add(text: string): void {
    let before = '';
    for (const character of text) {
      const counts = this.following.get(before) ?? new Map<string, number>();
      this.following.set(before, counts.set(character, (counts.get(character) ?? 0) + 1));
      this.counts.set(character, (this.counts.get(character) ?? 0) + 1);
      this.length++;
      before = character;
    }
  }

  /** Every character that may come after `prefix`, with a weight for how likely it is. */
  after(prefix: string): Map<string, number> {
    const next = this.following.get(Array.from(prefix).at(-1) ?? '') ?? new Map<string, number>();
    const seen = [...this.counts.keys()].filter(
      (character) => prefix !== '' || /\p{L}/u.test(character) || next.has(character),
    );
    const scripts = ALPHABETS.filter((letters) => letters.some((letter) => this.counts.has(letter)));
    const characters = [...seen, ...scripts.flat(), ...between('0', '9')].filter(
      (character) => !WILDCARDS.has(character),
    );
    // Values that were seen at the start came from the prefixes asked, so only letters at large say what else is there.
    const weight = (character: string): number =>
      (prefix === '' ? 0 : (next.get(character) ?? 0)) +
      (30 * ((this.counts.get(character) ?? 0) + 1)) / (this.length + 1);
    return new Map(characters.map((character) => [character, weight(character)]));
  }
}
