import { printable } from '../terminal.js';

/** Made only by `html` and `trusted`, so that text cannot pass for markup. */
class Markup {
  constructor(readonly source: string) {}
}
export type { Markup };

/** `false`, null and undefined leave nothing. */
export type Renderable = Markup | string | number | false | null | undefined | readonly Renderable[];

function render(content: Renderable): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === null || content === undefined) return '';
  if (typeof content === 'object') return content.map(render).join('');
  return printable(String(content)).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** A template whose values are escaped, unless they are markup themselves. Attributes must be quoted. */
export const html = (parts: TemplateStringsArray, ...values: Renderable[]): Markup =>
  new Markup(parts.map((part, index) => part + render(values[index])).join(''));

/** For the report's own style sheet and script. */
export const trusted = (source: string): Markup => new Markup(source);

export const isWebAddress = (url: string | null): boolean => /^https?:\/\//i.test(url ?? '');

/** Only a web address becomes a link. */
export const link = (url: string | null, text: Renderable = url): Markup =>
  isWebAddress(url) ? html`<a href="${url}" rel="noreferrer">${text}</a>` : html`${text}`;
