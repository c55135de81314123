// The word lists are model-labelled. All are matched against text in lower case.

/** A pattern for any of `stems`, wherever it stands, or any of `words`, standing alone. Both are split at `|`. */
export function anyOf({ stems, words }: { stems?: string; words?: string }): RegExp {
  // Letters of the alphabets that put spaces between words. Ranges match several times faster than \p{L}.
  const letter = '[a-z\\u00df-\\u052f]';
  const alternatives = [stems, words && `(?<!${letter})(?:${words})(?!${letter})`];
  return new RegExp(alternatives.filter(Boolean).join('|').replace(/\n\s*/g, '|'));
}

export const SEARCH = anyOf({
  stems: `(?<!re)search|srch|look ?up|suche|recherch|chercher|trouver|busca|búsq|busq|pesquis|procurar|ricerca|zoek
    szukaj|hled|hľad|keres|pretra|поиск|найти|искать|пошук|знайти|шукати|търс|αναζήτ|poisk|搜索|搜尋|查询|查詢|检索
    檢索|查找|検索|검색|조회|بحث|جستجو|חיפוש|חפש|खोज|ค้นหา|tìm kiếm|[a-z]finder|locator|such(?:begriff|wort|form)
    sorgula|abfrage|interroger|tra cứu|meklē|ieško|išči|traži|претра|ძებნა|照会|查阅|查看结果`,
  words:
    'find|finder|finden|cerca|trova|sök|søk|søg|hae|haku|etsi|ara|arama|cari|caută|cauta|otsi|tìm|tafuta|kërko|leita|hanapin|axtar|izlash|іздеу|consultar?',
});

export const FILTER = anyOf({
  stems: 'filt(?:er|r)|refine|check availability|фильтр|подобрать|показать|筛选|篩選|絞り込|필터',
  words:
    'apply|show|browse|anzeigen|anwenden|afficher|appliquer|mostrar|aplicar|применить|results?|listele|göster|näytä|visa|zobrazit|pokaż|toon|tampilkan',
});

export const RESULTS = anyOf({ stems: 'result|ergebnis|treffer|risultat|rezult|wynik' });

/** A search for something, whatever that is: "Search subscribers". */
export const SEARCH_FOR = /^(?:search|find) (?!and |& |\+ )/;

export const CONTINUE = anyOf({
  stems: '^(?:continu|proceed|weiter|fortfahren|suivant|siguiente|dalej|продолжить|далее|继续|下一步|次へ|계속)',
  words: '^next',
});

/** Captions that submit without saying what. */
export const PROCEED = anyOf({ stems: '确定|提交|確定', words: 'go|ok|submit|los|ir|valider|lancer|vai' });

/** Names that programmers give to a keyword box. */
export const QUERY_NAME = anyOf({
  stems: 'query|keyword|(?<![a-z])terms?(?![a-z])',
  words: '^(?:q|s|k|w|p|qs|qt|kw|wd|key|text|words?|str|what)$',
});

/** The first option of a list that filters, unlike the "please choose" of an order. */
export const ANY = anyOf({
  stems:
    'beliebig|indiff[eé]ren|cualquier|qualquer|qualsiasi|wszystk|dowoln|všechn|любо|люба|全部|不限|所有|すべて|全て|指定な|전체|الكل|همه|הכל|ทั้งหมด|सभी',
  words:
    'any|all|both|either|every(?:thing|where)?|anywhere|no preference|alle[sn]?|egal|tous|toutes?|tout|tod[oa]s?|tutt[ie]|alla|kaikki|tümü|semua|tất cả|mind(?:en|egy)?|összes|toate|vše|všetky|svi|sve|visi|kõik|zote|все|всички|всі|усі|όλα',
});

/** Names of boxes that lead somewhere, and search nothing. */
export const DESTINATION = /^(?:page(?: ?(?:no|num|number))?|urls?(?:\[\])?|link)$/;

/** Names of the properties that catalogues are narrowed by. */
export const FACET_NAME = anyOf({
  stems: 'categor|kategor|genre|brand|region|price|bedroom|destination|check ?in|depart|radius|distance|author|isbn',
  words: 'cat|make|model|year|min|max|from|location|where',
});

export const ACCOUNT = anyOf({
  stems: `(?<!b|cata)log ?[io]n(?![a-z])|sign ?(?:in|up|on)(?![a-z])|passw|forgot|create ?(?:an |my )?account|anmelden|einloggen
    connexion|se connecter|s.inscrire|mot de passe|iniciar sesi|contraseña|registrarse|accedi|inloggen|zaloguj|войти
    парол|登录|登入|密码|ログイン|로그인|회원가입`,
  words: 'entrar|вход|senha|user ?name',
});

/** Commands that are also names of things to search: a register, books, donations. */
export const ENROL = anyOf({
  stems:
    'registrier|cadastrar|регистр|注册|apply (?:now|for|online)|(?:book|reserve) now|(?:request|get) (?:an? |my |free )*quote',
  words: 'register|registration|enroll?|donate',
});

export const MAILING = anyOf({
  stems: `subscri|newsletter|mailing|abonn|suscri|iscriv|inschrijv|подпис|рассылк|订阅|訂閱|購読|구독|notify me
    (?:create|save|set|set up|get|follow|watch|track|share|bookmark|e-?mail) (?:an? |this |my |job |e-?mail )*(?:alert|search(?! res))
    such(?:auftrag|agent)|(?:créer une|crear|criar) alert`,
  words: 'join',
});

export const MESSAGE = anyOf({
  stems: `contact|comment|feedback|enquir|kontakt|nachricht|mensaje|коммент|сообщени|留言|评论|问い合わせ|問い合わせ|captcha
    call ?back`,
  words: 'message|reply|vote|poll|голосовать|投票',
});

export const SEND = anyOf({ stems: 'senden|envoyer|enviar|отправить|发送|送信', words: 'send|post|invia|wyślij' });

export const PURCHASE = anyOf({
  stems: `add ?to ?(?:cart|bag|basket)|check ?out(?! ?date)|warenkorb|panier|carrito|carrinho|carrello|winkelwagen|koszyk
    корзин|купить|заказать|购物车|購物車|购买|カート|장바구니|wish ?list|paypal`,
  words: 'cart|basket|buy|kaufen|bestellen|acheter|comprar|pay|order now|place order',
});

export const VOUCHER = anyOf({
  stems: 'coupon|voucher|gutschein|(?:promo|discount|gift) ?(?:code|card)|промокод|优惠券',
});

/** Captions that write something, unless they also speak of a search or a filter. */
export const EDIT = anyOf({
  stems:
    'hinzufüg|erstell|ajouter|añadir|agregar|adicionar|aggiungi|добавить|создать|添加|新增|追加|추가|голосовать|投票',
  words:
    'add|create|insert|rename|move|import|assign|activate|vote|rate|bid|redeem|invite|créer|crear|abstimmen|voter|votar',
});

/** Captions that write something in a posted form. Sent by GET, they apply filters or list what is free. */
export const COMMIT = anyOf({ words: 'update|edit|confirm|book|reserve|order|transfer|buchen|réserver|reservar' });

/** Reads like closing a box, and is far more. */
export const ENDS_SOMETHING =
  /(?:cancel|close|clear|reset) (?:my |this |the |your )?(?:order|booking|reserv|appoint|subscr|member|account|cart|basket|history|data)/;

/** Captions of buttons that write something. */
export const CHANGE = anyOf({
  stems:
    'lösch|supprim|eliminar|verwijder|удалить|сохранить|speichern|enregistrer|guardar|删除|刪除|保存|削除|삭제|저장',
  words: 'delete|remove|trash|save|upload|publish|approve|log ?out|sign ?out|log ?off',
});

export const RESET = anyOf({
  stems:
    'zurücksetz|réinitialis|effacer|limpiar|limpar|сброс|очистить|重置|清空|清除|クリア|リセット|초기화|remove (?:all |this )?filter|(?:filter|suche|eingaben?) löschen',
  words: 'reset|clear|cancel|close|new search|start over',
});

export const EMAIL = anyOf({ stems: 'e ?-?mail|courriel|correo|почта|邮箱|メール|이메일|\\w@\\w', words: 'mail' });

export const PERSONAL = anyOf({ stems: 'phone|telefon|teléfono|телефон|电话|your name', words: 'tel|mobile number' });

export const QUANTITY = anyOf({ stems: 'quantit|cantidad|anzahl|количество|数量', words: 'qty|amount|menge' });

/** Lists that change how a site is shown, or jump to another part of it. */
export const PREFERENCE = anyOf({
  stems: 'language|currenc|locale|sprache|langue|idioma|jump|order ?by|per ?page|page ?size',
  words: 'lang|sort|sortby|limit|theme|style|nav|menu|goto',
});
