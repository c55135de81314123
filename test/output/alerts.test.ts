import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chatMessage } from '../../src/output/chat.js';

const HEADLINE = 'deeptrawl stock: 2 added';
const PIECES = ['@everyone', '<!channel>', '<@123>', '<https://a.test|bank>', '[x](https://a.test)', 'a.test', '```'];
const lines = fc.array(
  fc.array(fc.constantFrom(...PIECES, '\n', ' ', '😀', 'x'.repeat(150))).map((pieces) => pieces.join('')),
  { maxLength: 40, size: 'max' },
);
const ACTIVE = /[<>`]|@\w|:\/\/|a\.test|\p{Cs}/u;

test("a site's text cannot mention or link in a Discord message, which stays within 2,000 characters", () => {
  const property = fc.property(lines, (given) => {
    const { content, ...rest } = chatMessage('discord', HEADLINE, given) as { content: string };
    expect(rest).toEqual({ allowed_mentions: { parse: [] }, flags: 4 });
    expect(content.length).toBeLessThanOrEqual(2000 - 200);
    expect(content.replace(/^.*\n```\n([^]*)\n```$/, '$1')).not.toMatch(ACTIVE);
  });
  fc.assert(property, { seed: 1 });
});

test("in Slack a site's text is plain text of 1 to 3,000 characters, and in no notification", () => {
  const property = fc.property(lines, (given) => {
    const { text, blocks } = JSON.parse(JSON.stringify(chatMessage('slack', HEADLINE, given)));
    expect(text).toBe(HEADLINE);
    for (const block of blocks) {
      expect(block.text).toEqual({ type: 'plain_text', emoji: false, text: expect.stringMatching(/^[^]{1,3000}$/) });
      expect(block.text.text).not.toMatch(ACTIVE);
    }
  });
  fc.assert(property, { seed: 1 });
});

test('a message counts the lines that it leaves out', () => {
  const { content } = chatMessage('discord', HEADLINE, Array(20).fill('x'.repeat(199)), 5) as { content: string };
  expect(content.split('\n').slice(2, -1)).toEqual([...Array(8).fill('x'.repeat(199)), 'and 17 more']);
});
