// Model-labelled wording in English, German, French, Spanish, Portuguese, Italian, Dutch, Polish, Czech, the
// Scandinavian languages, Russian, Ukrainian, Chinese and Japanese, and the words for counts in some twenty more.
// Entries are parts of patterns, in lower case; `_` is a space, `*` the rest of a word, and `…` a gap of a few words.

const SPACED_LETTER = '[a-zà-žșțạ-ỹά-ώа-яёіїє]';

/** A pattern for any of the entries. Where words have spaces between them, it matches whole words only. */
function anyOf(entries: string): string {
  const patterns = entries
    .trim()
    .split(/\s+/)
    .map((entry) => entry.replaceAll('_', ' ').replaceAll('*', `${SPACED_LETTER}*`).replaceAll('…', '[^.!?。]{0,40}?'));
  const isSpaced = (pattern: string): boolean => new RegExp(SPACED_LETTER).test(pattern.replaceAll('\\d', ''));
  const spaced = `(?<!${SPACED_LETTER})(?:${patterns.filter(isSpaced).join('|')})(?!${SPACED_LETTER})`;
  return `(?:${[spaced, ...patterns.filter((pattern) => !isSpaced(pattern))].join('|')})`;
}

/** What a search returns. */
export const THINGS =
  anyOf(`results? match(?:es)? hits? records? entry entries items? rows? documents? products? listings?
  (?:such)?ergebnis* treffer* eintr[aä]g* datens[aä]tz* artikel* produkt* résultats? réponses? enregistrements? éléments?
  produits? articles? resultados? registros? productos? produtos? coincidencias? elementos? itens risultat[io] elementi prodotti
  resultat* treffers wynik* rekord* pozycj* výsled* záznam* träff* treff результат* запис* документ* товар* совпадени* позици*
  tulos* hakutulo* tulok* osuma* találat* sonuç* kayıt* rezultat* rezultāt* înregistrăr* zapis* įraš* tulemus* vaste* hasil rekod
  kết_quả bản_ghi αποτ[εέ]λ[εέ]σμα* εγγραφ* резултат* نتيجة نتائج نتیجه نتایج תוצאות परिणाम รายการ ผลลัพธ์ 건 결과
  объект* элемент* 条 條 项 項 笔 筆 篇 件 个 個 结果 結果 记录 記錄 数据`);

export const FOUND =
  anyOf(`found returned matched yielded gefunden* ergab trouvée?s? encontrad[oa]s? encontraron trovat[ieoa]
  gevonden znalezion[oe] nalezeno hittades найден* нашл[ои]сь знайдено
  löytyi bulundu bulunamadı găsit* pronađen* najden* nájden* rasta atrast[ia] leiti fundet funnet ditemukan tìm_thấy βρέθηκ* намерен* พบ 找到 检索到 搜索到 查询到 命中 該当`);

export const IN_ALL = anyOf(`total* insgesamt gesamt anzahl totaal razem łącznie celkem всего итого всього
  yhteensä összesen toplam ukupno skupaj kokku kopā iš_viso tổng_(?:số|cộng) σύνολο общо إجمالي ทั้งหมด 총
  共有? 共计 总计 总数 總數 总共 合计 全`);

export const TO = `(?:[-–—~～至到〜]|${anyOf('to through thru bis à au a al até tot t/m do až till til hingga sampai đến έως ως по до إلى تا עד ถึง')})`;
export const OF = `(?:/|${anyOf('of out_of from von aus sur de di su van z ze av af din od iš dari trong trên από из з із от من از מתוך จาก')})`;

export const ABOUT = `(?:[~≈>]|${anyOf(`about approx* around roughly estimated over more_than at_least etwa ungefähr ca circa rund über
  mehr_als environ plus_de aproximadamente cerca_de unos más_de mais_de oltre più_di ongeveer meer_dan około ponad přibližně
  ungefär около примерно приблизительно более больше свыше близько 约 約 超过 超過`)})`;
export const OR_MORE = `(?:\\+|${anyOf('or_more oder_mehr ou_plus o_más и_более 多 余 餘 件?以上 条以上')})`;

export const PAGE = anyOf(
  'pages? seiten? páginas? pagin[ae] pagina.s stron* stran* sid[ae] sidor страниц* стр сторін* sivu* oldal* sayfa* halaman trang σελίδ* صفحة صفحه עמוד หน้า 페이지 页 頁 ページ',
);

/** Before a number: it is a part of the answer, or a setting. */
export const SHOWING =
  anyOf(`show(?:ing)? display(?:ing)? view(?:ing)? next previous last load zeige* afficher affichage mostrar
  mostrando mostra toon pokaż показ* выводить ещё еще по 每页 每頁 显示 顯示 本页 当前 第`);

/** After a number and its noun: they are no matches. */
export const ELSEWHERE =
  anyOf(`per_page a_page on_this_page selected sold left in_(?:your_|the_)?(?:cart|basket|bag) pro_seite
  ausgewählt im_warenkorb par_page por_página per_pagina na_stron* на_страниц* в_корзине выбран* /_?(?:page|页|頁)`);

/** Before the number of records that a site will show at most. */
export const AT_MOST =
  anyOf(`first top limited_to limit_of limit_is maximum(?:_of)? max up_to at_most capped_at truncated_(?:to|at)
  no_more_than ersten maximal höchstens limitée?s?_à primer[oa]s primeir[oa]s máximo(?:_de)? prim[ie] massimo eerste maximaal
  pierwsz* maksymalnie prvních första первы* не_более максимум перші 前 最多… 上位 最大`);
/** After that number, in languages that put it so. */
export const FIRST = anyOf('premi[eè]re?s most_(?:recent|relevant) первых');

export const SHOWN =
  anyOf(`shown? showing display* returned listed available angezeigt affiché* muestran mostrad* exibid*
  visualizzat* mostrat* getoond weergegeven wyświetl* zobrazen* visas показ* вывод* выведен* отображ* 显示 顯示 返回 表示`);

export const TOO_MANY =
  anyOf(`too_many_(?:${'results matches records hits entries items rows'.replaceAll(' ', '|')}) too_broad
  not_all_(?:results|matches|records) (?:results?|list)…truncated exceed*…(?:limit|maximum) zu_viele_(?:treffer|ergebnisse)
  trop_de_(?:résultats|réponses) demasiados_(?:resultados|registros) troppi_risultati te_veel_resultaten zbyt_wiele_wyników
  слишком_много_(?:результ|запис|совпад|докум)* показаны_не_все 结果过多 结果太多 記錄過多 记录过多`);

export const FILTERED_FROM = anyOf(
  'filtered_from gefiltert_von filtrée?s?_(?:à_partir_)?de filtrad[oa]s?_de… filtrati_da gefilterd_uit отфильтровано_из 由',
);

const NONE =
  anyOf(`no zero 0 keine?n? aucune? pas_de ningún ninguna? sin no_hay nenhuma? sem nessuna? geen brak žádn* inga ingen
  нет немає ei nincs niciun nema nėra nav tidak_ada không_có δεν няма لا אין`);

export const NOTHING = `(?:(?<![\\d.,])${NONE} (?:[^ .\\d]+ ){0,2}(?:${THINGS}|${FOUND}|${anyOf('data matching daten données datos данных')})|${anyOf(`nothing…(?:found|match*|to_(?:show|display))
  (?:not|n.t)_(?:find|match|return|yield|produce) (?:didn|couldn|doesn|can).t_(?:find|match|return) unable_to_find (?:was|were)_not_found
  nichts_gefunden rien_trouvé no_se_(?:han?_)?encontr* não_(?:foram|foi)_encontrad* non_ha_prodotto niets_gevonden nie_znaleziono
  nic_nenalezeno ничего_не не_найден[оы] не_дал_результат* (?:записи|результаты|данные)_отсутствуют не_знайдено 没有?找到 沒有?找到 未找到 找不到
  ei_löytynyt bulunamadı nu_(?:s-a|au_fost|a_fost)…găsit* nije_pronađen* nerasta tidak_ditemukan không_tìm_thấy لم_يتم_العثور لا_توجد
  یافت_نشد לא_נמצאו ไม่พบ 결과가_없
  未查询?到 未检索到 查无 查無 暂无(?:数据|记录|结果|相关) 无(?:结果|记录|相关|匹配|符合) 没有(?:相关|符合|匹配|记录|数据|结果|查询到|搜索到) 見つかりません 該当…ありません`)})`;

export const SUGGESTION =
  anyOf(`m(?:ight|ay)_(?:also_)?(?:like|be_interested) instead popular similar recommend* suggest* best_?sell* trending
  stattdessen empfehl* beliebt* ähnlich* pourriez_aimer similaires populaires découvrir tipps suosittel* ajánl* öner* προτάσ* gợi_ý recomend* sugerencias consigliat* aanbevolen polecam*
  рекоменд* советуем похожие популярн* может_понравиться 猜你喜欢 推荐 推薦 热门 おすすめ`);

/** The site names a rule that the query broke. */
export const BROKEN_RULE =
  anyOf(`at_least_(?:\\d+|one|two|three|four) minimum…\\d+ too_(?:short|long|common|general) (?:is|are)_(?:required|mandatory)
  required_field invalid not_(?:a_)?valid not_allowed must_(?:be|contain|have|enter|select|specify|provide) can(?:not|.t)_be_(?:empty|blank)
  mindestens zu_kurz ungültig* pflichtfeld erforderlich au_moins trop_court* obligatoire invalide non_valide al_menos
  demasiado_cort* obligatori* obrigatóri* inválid* no_(?:es_)?válid* pelo_menos almeno obbligatori* non_valid* minimaal minstens
  verplicht ongeldig* co_najmniej wymagan* nieprawidłow* alespoň minst не_менее минимум хотя_бы слишком_коротк* обязательн*
  неверн* некорректн* недопустим* 至少 不能为空 不能少于 必填 必须 无效 不正确 格式错误 太短 必須`);

/** The site asks for input. An empty answer often does too. */
export const REQUEST =
  anyOf(`please_(?:enter|fill|select|choose|specify|provide|type|complete) enter_an? select_an? choose_an?
  bitte…(?:eingeben|ausfüllen|wählen|geben|füllen) veuillez introduzca ingrese seleccione preencha informe selecione inserire inserisci
  seleziona vul…in wprowadź wybierz podaj zadejte ange введите заполните выберите укажите введіть 请输入 请选择 请填写 請輸入 請選擇 入力してください`);

/** Something went wrong that has nothing to do with the query. */
export const TROUBLE =
  anyOf(`session…(?:expired|timed_out|invalid|ended) invalid_(?:session|token|csrf|cursor) csrf went_wrong (?:server|internal|database|unexpected)_error
  error_(?:has_)?occurred timed_out try_again_later (?:temporarily|service)_unavailable maintenance page…not_(?:be_)?found find_(?:the|that|this)_page sitzung…abgelaufen
  fehler_aufgetreten session…expiré* erreur_(?:est_survenue|interne) sesión…(?:expirado|caducado) sessão_expir* sessione_scaduta
  сесси*…(?:истек|устарел|заверш)* ошибка_сервера произошла_ошибка 会话…(?:过期|超时|失效) 系统(?:错误|繁忙|异常) 服务器错误 页面不存在`);
