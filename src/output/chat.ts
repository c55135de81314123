// Messages for Slack's and Discord's incoming webhooks.
import { printable, shortened } from './terminal.js';

/** Discord takes 2,000 characters a message, and Slack 3,000 a block. The rest is left to the headline. */
const DETAILS_LENGTH = 1600;
const LINE_LENGTH = 200;
const DISCORD_SUPPRESS_EMBEDS = 1 << 2;

/**
 * Text that stays text even in a client or a bridge that parses it: it cannot close a code block or open a `<…>`
 * mention, and a zero-width space breaks every `@name`, `scheme://` and `host.name`.
 */
const inert = (text: string): string =>
  printable(text)
    .replace(/[<>`]/g, (mark) => (mark === '<' ? '‹' : mark === '>' ? '›' : "'"))
    .replace(/@|[:.](?=[\p{L}/])/gu, '$&\u200b');

/** `headline` is our own text. Of `lines`, which may be a site's, it shows what fits, and counts the rest with `omitted`. */
export function chatMessage(
  chat: 'slack' | 'discord',
  headline: string,
  lines: readonly string[],
  omitted = 0,
): object {
  let room = DETAILS_LENGTH;
  const shown = lines
    .map((line) => shortened(inert(line), LINE_LENGTH))
    .filter((line) => (room -= line.length + 1) >= 0);
  const more = omitted + lines.length - shown.length;
  const details = [...shown, ...(more > 0 ? [`and ${more} more`] : [])].join('\n');
  if (chat === 'discord') {
    // Discord renders no Markdown in a code block.
    const content = details ? `${headline}\n\`\`\`\n${details}\n\`\`\`` : headline;
    return { content, allowed_mentions: { parse: [] }, flags: DISCORD_SUPPRESS_EMBEDS };
  }
  // Slack parses neither links nor mentions in `plain_text`. `text` is what a notification shows.
  const block = (text: string) => ({ type: 'section', text: { type: 'plain_text', text, emoji: false } });
  return { text: headline, blocks: [headline, details].filter(Boolean).map(block), unfurl_links: false };
}
