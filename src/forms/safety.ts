import type { Element } from 'domhandler';
import { findElement, textOf } from '../page/dom.js';
import { identifiersOf, isTickable, splitIdentifiers, typeOf } from './elements.js';
import { optionsOf, optionValue, tickValue } from './options.js';
import { pattern, words } from '../text/lexicon.js';

// The lists are model-labelled. They hold whole commands, so that a page about deleting things is still read.

/** A whole segment of a path, the value of a command parameter, or a parameter's name. */
const COMMAND = new RegExp(
  `^(?:(?:do|user|account|ajax|wp) ?)?(?:${[
    '(?:log|sign) ?(?:out|off)|abmelden|ausloggen|deconnexion|cerrar sesion|uitloggen|wyloguj',
    '(?:delete|remove|destroy|cancel)(?: ?(?:item|post|user|account|comment|record|entry|order|selected|all))?',
    'del|trash|purge|loeschen|supprimer|eliminar|unsubscribe|opt ?out|deactivate|revoke',
    'add ?(?:to|2) ?(?:cart|basket|bag|wish ?list|compare|favou?rites?|watch ?list)|buy ?now',
    '(?:cart|basket) ?(?:add|remove|update|clear|empty)|(?:empty|clear) ?(?:cart|basket)',
    '(?:up|down) ?vote|unfollow|mark ?(?:as )?read',
  ].join('|')})(?: (?:php|aspx?|jsp|do|action|cgi|cfm))?$`,
);

/** Commands that are ordinary words, and so count only as a command parameter's value. */
const BARE_COMMAND =
  /^(?:add|buy|vote|like|follow|subscribe|approve|reject|watch|unwatch|save|rollback|reserve|borrow|renew)$/;
const COMMAND_PARAMETER =
  /^(?:action|act|do|op|cmd|command|task|mode|method|event|func|function|route|controller)\d?$/i;
const STORES = /^(?:cart|basket|bag|wishlist|favou?rites?|compare)$/;

const COMMAND_CAPTION = pattern`${words.command}|${words.signOut}(?: \(.*\))?`;

/** Whether following a link could change something on the site: log out, delete, add to a cart. */
export function isUnsafeLink(url: string, text: string): boolean {
  if (COMMAND_CAPTION.is(text)) return true;
  const [, path = '', query = ''] = /^(?:(?:[a-z]+:)?\/\/[^/?#]*)?([^?#]*)\??([^#]*)/i.exec(url) ?? [];
  // Older CGI programs part their parameters with a semicolon.
  return commandsInPath(path) || [...new URLSearchParams(query.replaceAll(';', '&'))].some(commandsInParameter);
}

/** The names of a link or button, and of its icon. */
export function namesOf(element: Element): string {
  const icon = findElement(element, ({ attribs }) => Boolean(attribs.class ?? attribs.src));
  return `${identifiersOf(element)} ${icon ? identifiersOf(icon) : ''}`;
}

/** Whether the markup makes a link or button ask "Are you sure?", or use a method that writes. */
export const isMarkedAsChange = ({ name: tag, attribs }: Element): boolean =>
  Object.entries(attribs).some(
    ([name, value]) =>
      /(?:^|-)(?:confirm|hx-(?:put|patch|delete))$/.test(name) ||
      (name.endsWith('-method') && (/^(?:put|patch|delete)$/i.test(value) || (tag === 'a' && /^post$/i.test(value)))) ||
      (/^on(?:click|submit)$/.test(name) && /\bconfirm\(/.test(value)),
  );

/** A longer list holds data, in which any word may turn up. */
const MOST_COMMANDS = 20;

/** Whether a list or a tick chooses what is done to records, as an administrator's "Delete selected" does. */
export function givesCommand(field: Element): boolean {
  const { name = '' } = field.attribs;
  const isCommand = (value: string): boolean => COMMAND_PARAMETER.test(name) && commandsInPath(value);
  if (isTickable(field)) return COMMAND.test(splitIdentifiers(name)) || isCommand(tickValue(field));
  const options = field.name === 'select' ? optionsOf(field) : [];
  return (
    options.length <= MOST_COMMANDS &&
    options.some((option) => isCommand(optionValue(option)) || COMMAND_CAPTION.is(textOf(option)))
  );
}

/** Whether a hidden field tells the server to change something, or to take a POST for a DELETE. */
export function hidesCommand(field: Element): boolean {
  const { name = '', value = '' } = field.attribs;
  if (typeOf(field) !== 'hidden' || value === '') return false;
  return (name === '_method' && /^(?:put|patch|delete)$/i.test(value)) || commandsInParameter([name, value]);
}

function commandsInPath(path: string): boolean {
  const segments = path
    .replace(/;[^/]*/g, '')
    .split('/')
    .map(splitIdentifiers);
  return segments.some(
    (segment, i) =>
      COMMAND.test(segment) || (STORES.test(segments[i - 1] ?? '') && /^(add|update|clear)\b/.test(segment)),
  );
}

/** The values of other parameters are data: a search for "delete" deletes nothing. */
function commandsInParameter([name, value]: [string, string]): boolean {
  if (!COMMAND_PARAMETER.test(name)) return COMMAND.test(splitIdentifiers(name));
  return commandsInPath(value) || BARE_COMMAND.test(value.toLowerCase());
}
