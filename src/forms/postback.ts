import type { Element } from 'domhandler';
import { percentDecoded } from './encoding.js';

/** What ASP.NET's page script would write into the form before sending it. */
export interface PostBack {
  readonly target: string;
  readonly argument: string;
  /** Where a cross-page postback goes. */
  readonly action?: string;
}

const TEXT = String.raw`\s*['"]([^'"]*)['"]\s*`;
const PLAIN = new RegExp(String.raw`__doPostBack\(${TEXT},${TEXT}\)`);
const WITH_OPTIONS = new RegExp(String.raw`WebForm_PostBackOptions\(${TEXT},${TEXT},[^,]*,[^,]*,${TEXT},`);

/** The postback that pressing or changing `element` starts. The script is read, never run. */
export function postBackOf({ attribs: { href = '', onclick = '', onchange = '' } }: Element): PostBack | undefined {
  if (!href.includes('PostBack') && !onclick.includes('PostBack') && !onchange.includes('PostBack')) return undefined;
  // A call that is wrapped in setTimeout has its quotes escaped.
  const script = `${onchange};${onclick};${percentDecoded(href)}`.replace(/\\(['"])/g, '$1');
  const [, target, argument = '', action] = WITH_OPTIONS.exec(script) ?? PLAIN.exec(script) ?? [];
  return target === undefined ? undefined : { target, argument, ...(action && { action }) };
}
