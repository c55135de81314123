import type { Element } from 'domhandler';
import { findElement, findElements, textOf } from '../page/dom.js';
import type { Page } from '../page/page.js';
import { clean, seenText } from './html/markup.js';

// Model-labelled wording.
const CHALLENGE =
  /(?:verify|prove|confirm|checking|make sure)[^.]{0,30}(?:you(?: a|.)re (?:a |not a )?(?:human|robot|bot)|your browser|connection is secure)|are you (?:a )?(?:human|robot)|not a robot|(?:complete|solve|enter) the (?:security check|captcha|characters)|unusual traffic|press (?:&|and) hold|kein roboter|ein mensch sind|pas un robot|êtes (?:un )?humain|no (?:eres|soy) un robot|não (?:é|sou) um robô|(?:подтвердите[^.]{0,20})?не робот|вы человек|人机验证|安全验证|滑动验证|不是机器人/iu;
const DENIAL =
  /access (?:is |has been |was )?(?:denied|blocked|restricted)|(?:you|your \w+(?: address)?) (?:ha(?:ve|s) been|w(?:ere|as)|are|is) (?:\w+ )?(?:blocked|banned)|request(?:ed url)? (?:was |has been )?(?:rejected|blocked)|too many requests|rate limit|automated (?:access|queries|requests|traffic)|zugriff verweigert|accès (?:refusé|bloqué)|acceso denegado|acesso negado|accesso negato|toegang geweigerd|доступ[^.]{0,30}(?:запрещ|ограничен|заблокирован)|слишком много запросов|访问被拒绝|拒绝访问|禁止访问|(?:访问|请求|操作)(?:过于|太)频繁/iu;
const WIDGET = /captcha|turnstile|challenge-(?:form|platform|running)|cf-chl/i;
const DENYING_STATUSES = new Set([401, 403, 451]);
/** A block page says little. A longer page that has these words is about them. */
const LONGEST = { brief: 1500, bare: 400, lead: 10 };

const isWidget = ({ name, attribs }: Element): boolean =>
  name !== 'script' && name !== 'a' && WIDGET.test([attribs.class, attribs.id, attribs.name, attribs.src].join(' '));

/** A form that asks for more than the CAPTCHA has a purpose of its own, such as a message or a login. */
const isOtherInput = (element: Element): boolean =>
  !isWidget(element) &&
  (element.name === 'textarea' ||
    (element.name === 'input' && /^(?:email|password|tel)$/i.test(element.attribs.type ?? '')));

/** Why a reply is a CAPTCHA or a block page; undefined if it is neither. */
export function blockReason(status: number, page?: Page): string | undefined {
  return (
    (page && reasonShown(page, status >= 400)) ??
    (DENYING_STATUSES.has(status) ? `The site denies access (status ${status}).` : undefined)
  );
}

/** A search box or a list to choose from, which an ordinary page has and a block page seldom. */
const isSearchControl = (element: Element): boolean =>
  !isWidget(element) &&
  (element.name === 'select' || (element.name === 'input' && /^(?:text|search|)$/i.test(element.attribs.type ?? '')));

function reasonShown({ root }: Page, failed: boolean): string | undefined {
  const text = clean(root.children.map(seenText).join(''));
  const isBrief = text.length < LONGEST.brief;
  const isBare = text.length < LONGEST.bare && !findElement(root, isSearchControl);
  const headings = findElements(root, ({ name }) => /^(?:title|h1|h2)$/.test(name)).map(textOf);
  // A heading that goes on to the words, as in "Results for …", only quotes them.
  const says = (pattern: RegExp): boolean =>
    ((failed || isBrief) && headings.some((heading) => (pattern.exec(heading)?.index ?? Infinity) < LONGEST.lead)) ||
    ((isBare || (failed && isBrief)) && pattern.test(text));
  const asks = findElement(root, isWidget) ? failed || isBare || (isBrief && CHALLENGE.test(text)) : says(CHALLENGE);
  if (asks && !findElement(root, isOtherInput)) return 'The site asks for a CAPTCHA.';
  return says(DENIAL) ? `The site shows a block page: "${text.slice(0, 100)}"` : undefined;
}
