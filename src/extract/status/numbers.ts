const GROUPED = /(?<![\d.,])[1-9]\d{0,2}(?:([,.'’٬ ])\d{3}(?:\1\d{3})*|(?:,\d\d)+,\d{3})(?!\d|[.,]\d)/g;
const SCALED = /(?<![\d.,])(\d{1,4}(?:[.,]\d{1,2})?) ?(k|тыс\.?|万|萬|million|mio\.?|млн\.?)(?![a-zа-я])/giu;
const SCALES: Readonly<Record<string, number>> = { k: 1e3, т: 1e3, 万: 1e4, 萬: 1e4, m: 1e6, м: 1e6 };

/** Where the digits begin in Arabic, Persian, Devanagari, Bengali, Thai and full-width type. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0xff10];
const OTHER_DIGIT = /[٠-٩۰-۹०-९০-৯๐-๙０-９]/g;

function westernDigit(digit: string): string {
  const code = digit.charCodeAt(0);
  return `${code - (ZEROS.findLast((zero) => zero <= code) ?? 0)}`;
}

export const westernDigits = (text: string): string => text.replace(OTHER_DIGIT, westernDigit);

/** `text` with whole numbers as bare digits: "1.234", "1 234" and "1,234" give "1234", and "1.2k" gives "~1200". */
export function plainNumbers(text: string): string {
  if (!/\p{Nd}/u.test(text)) return text;
  return westernDigits(text)
    .replace(/[\u00a0\u2009\u202f]/g, ' ')
    .replace(GROUPED, (number) => number.replace(/\D/g, ''))
    .replace(SCALED, (_, number: string, unit: string) => {
      const scale = SCALES[unit.charAt(0).toLowerCase()] ?? 1;
      return `~${Math.round(Number(number.replace(',', '.')) * scale)}`;
    });
}
