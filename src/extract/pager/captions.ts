// The word lists are model-labelled.
import { westernDigits } from '../status/numbers.js';

/** What a caption says about where it leads. `far` is a double arrow, which means "next" or "last" by site. */
export type Step = 'next' | 'arrow' | 'far' | 'more' | 'older' | 'gap' | 'back' | 'last' | 'number';

const list = (text: string): string => `(?:${text.replace(/\n\s*/g, '|')})`;

const NEXT = list(`next|forward|weiter|vor|vorwärts|nächste[rs]?|suivante?s?|siguientes?|seguinte|següent|próxim[oa]s?
  proxim[oa]|successiv[aoei]|avanti|prossim[ao]|volgende|nästa|neste|næste|seuraava|następn[aey]|dalej|další|ďalej|ďalšia
  következő|următoare?a?|înainte|sonraki|ileri|sljedeća|naslednja|järgmine|kitas|nākamā|berikutnya|selanjutnya|tiếp(?: theo)?|sau
  след(?:ующ(?:ая|ий|ие|ей))?|далее|дальше|впер[её]д|наступна|далі|следваща|напред|επόμεν[ηοα]|التالي[ةه]?|بعدی?|הבא|अगला|ถัดไป
  下一?[页頁]|后一?页|次(?:へ|の?ページへ?|の(?:記事|結果)へ?|の ?\\d+ ?件へ?)?|다음|sledeća|slijedeća|sljedeći|nasledujúca|následující|tovább|hurrengoa|seterusnya|susunod|পরবর্তী|अगले|ต่อไป|หน้าถัดไป`);

const BACK =
  list(`prev(?:ious)?|back|first|newer|zurück|vorherige|erste|précédente?|première|anterior|primera|precedente
  indietro|vorige|föregående|forrige|poprzednia|předchozí|önceki|пред(?:ыдущ(?:ая|ий|ие))?|назад|первая|попередня|السابق|הקודם
  上一?[页頁]|首[页頁]|前(?:へ|の?ページへ?)|이전|처음`);

const LAST = list(
  `last|end|letzte|ende|dernière|dernier|fin|últim[oa]|ultima|laatste|ostatnia|последняя|в конец|[末尾][页頁]|最後へ?|마지막`,
);

const OLDER = list(
  'older|ältere(?: \\p{L}+)?|(?:\\p{L}+ )?(?:plus anciens|antiguas|antigas|più vecchi)|(?:starsze|starší|oudere|äldre|ældre|eldre|старые|более ранние)(?: \\p{L}+)?|過去の(?:投稿|記事)|较早的文章',
);

/** Words that may stand around those without changing their sense. */
const FILLER =
  list(`go|to|the|pages?|results?|records?|items?|entries|posts|articles|products|listings|hits|rows|set|of|\\d+|zur|seite|la|página|pagina|pàgina
  strona|strana|stránka|sida|side|sivu|oldal|sayfa|halaman|trang|страница|сторінка|σελίδα|الصفحة|صفحه|페이지|ergebnisse|résultats|resultados`);

const MORE =
  list(`(?:load|show|view|see|display) (?:\\d+ )?(?:more|next)(?: \\p{L}+| \\d+)?|more (?:\\p{L}+ )?(?:results|items|records|products|posts|articles|events)
  (?:mehr|weitere)(?: \\p{L}+)? (?:laden|anzeigen)|weitere ergebnisse|(?:voir|afficher|charger) plus(?: de \\p{L}+)?|plus de résultats
  (?:cargar|ver|mostrar|carregar) (?:más|mais)(?: \\p{L}+)?|(?:carica|mostra) (?:altr[io]|di più)|meer (?:laden|tonen|resultaten)
  (?:toon|laad) meer|(?:pokaż|załaduj) więcej|visa fler|vis flere|näytä lisää|(?:načíst|zobrazit) další(?: \\p{L}+)?|daha fazla(?: \\p{L}+)?
  (?:показать|загрузить) (?:ещ[её]|больше)(?: \\d+)?(?: \\p{L}+)?|показати (?:ще|більше)|(?:加载|显示|查看|載入)更多|もっと見る|さらに(?:表示|読み込む)
  더 ?보기|(?:عرض|تحميل) المزيد|xem thêm|(?:(?:δείτε|φόρτωση|εμφάνιση) )?περισσ[οό]τ[εέ]ρ(?:α|ων)|továbbiak(?: \\p{L}+)?|(?:mutass )?többet
  (?:încarcă|vezi|arată) mai multe?|(?:učitaj|prikaži) (?:više|još|več)|(?:muat|tampilkan|lihat) (?:lebih banyak|lainnya)|lataa lisää
  (?:vis|indlæs|last) (?:mer|mere|flere)|rodyti daugiau|rādīt vairāk|näita rohkem|(?:покажи|зареди) още|(?:הצג|טען) עוד|ดูเพิ่มเติม|نمایش بیشتر`);

const phrase = (core: string): string => `(?:${FILLER} )*${core}(?: ${FILLER})*`;

const WORDED = new RegExp(
  `^(?:(?<next>${phrase(NEXT)})|(?<back>${phrase(BACK)})|(?<last>${phrase(LAST)})|(?<more>${MORE})|(?<older>${phrase(OLDER)}))$`,
  'u',
);
const WORDED_STEPS = ['next', 'back', 'last', 'more', 'older'] as const;

const SIGNS: readonly (readonly [Step, RegExp])[] = [
  ['arrow', /^(?:-*>|[›→▶►▸❯〉⟩＞➔➜⇒]|(?:chevron|keyboard_arrow)_right|navigate_next|arrow_forward)$/],
  ['far', /^(?:>>+|[»≫》⟫]|››)$/],
  ['gap', /^(?:\.{2,}|…|•••)$/],
  ['back', /^(?:\|?[<‹←◀◄❮〈⟨＜«≪《]+-*)$/],
  ['last', /^[>›»]+\|$/],
];

const DIGITS = String.raw`(\d{1,3}(?:[,.\s]\d{3})|\d{1,6})`;
const NUMBER = new RegExp(
  String.raw`^[[(|\s]*(?:(?:(?:go to |current )?page|seite|p[aá]gina|strona|страница|第)\s*)?${DIGITS}(?:\s*[-–]\s*${DIGITS})?[\s页頁\])|,.]*$`,
  'i',
);
const LONGEST_CAPTION = 40;

/** The page that a caption names, or the first and last record of a range such as `11–20`. */
export function numbersIn(caption: string): { from: number; to: number } | undefined {
  const [, from, to = from] = NUMBER.exec(westernDigits(caption)) ?? [];
  const valueOf = (digits: string): number => Number(digits.replace(/\D/g, ''));
  return from === undefined || to === undefined ? undefined : { from: valueOf(from), to: valueOf(to) };
}

/** A site's menus are the same on every result page, so most captions have been read before. */
const known = new Map<string, Step | undefined>();
const MOST_KNOWN = 4000;

export function stepOf(caption: string): Step | undefined {
  if (caption === '' || caption.length > LONGEST_CAPTION) return undefined;
  if (!known.has(caption)) {
    if (known.size >= MOST_KNOWN) known.clear();
    known.set(caption, readStep(caption));
  }
  return known.get(caption);
}

function readStep(caption: string): Step | undefined {
  if (numbersIn(caption)) return 'number';
  const words = caption
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
    .trim();
  const groups = WORDED.exec(words)?.groups;
  if (groups) return WORDED_STEPS.find((step) => groups[step] !== undefined);
  const signs = caption.replace(/[\s[\]()]/g, '');
  return SIGNS.find(([, pattern]) => pattern.test(signs))?.[0];
}

/** Whether a link or button with this caption would turn a page. */
export const isStepCaption = (caption: string): boolean => stepOf(caption) !== undefined;
