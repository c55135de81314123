// Messages for Slack's and Discord's incoming webhooks.
import { printable, shortened } from './terminal.js';

/** Discord takes 2,000 characters a message, and Slack 3,000 a block. The rest is left to the headline. */
const DETAILS_LENGTH = 1600;
const LINE_LENGTH = 200;
const DISCORD_SUPPRESS_EMBEDS = 1 << 2;

/** `headline` is deeptrawl's own text. `details` may come from a site. */
type Shape = (headline: string, details: string) => object;

const SHAPES = {
  // Slack parses neither links nor mentions in `plain_text`. `text` is what a notification shows.
  slack: (headline, details) => ({
    text: headline,
    blocks: [headline, details].filter(Boolean).map((text) => ({
      type: 'section',
      text: { type: 'plain_text', text, emoji: false },
    })),
    unfurl_links: false,
  }),
  // Discord renders no Markdown in a code block.
  discord: (headline, details) => ({
    content: details ? `${headline}\n\`\`\`\n${details}\n\`\`\`` : headline,
    allowed_mentions: { parse: [] },
    flags: DISCORD_SUPPRESS_EMBEDS,
  }),
} satisfies Record<string, Shape>;

const LOOKALIKES: Readonly<Record<string, string>> = { '<': '‹', '>': '›', '`': "'" };

/**
 * Text that stays text even in a client or a bridge that parses it: it cannot close a code block or open a `<…>`
 * mention, and a zero-width space breaks every `@name`, `scheme://` and `host.name`.
 */
const inert = (text: string): string =>
  printable(text)
    .replace(/[<>`]/g, (mark) => LOOKALIKES[mark] ?? '')
    .replace(/@|[:.](?=[\p{L}/])/gu, '$&\u200b');

/** Shows as many of `lines` as fit. `omitted` counts those that the caller has left out already. */
export function chatMessage(
  chat: keyof typeof SHAPES,
  headline: string,
  lines: readonly string[],
  omitted = 0,
): object {
  let room = DETAILS_LENGTH;
  const shown = lines
    .map((line) => shortened(inert(line), LINE_LENGTH))
    .filter((line) => (room -= line.length + 1) >= 0);
  const more = omitted + lines.length - shown.length;
  return SHAPES[chat](headline, [...shown, ...(more > 0 ? [`and ${more} more`] : [])].join('\n'));
}
