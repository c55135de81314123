// Checks robots.txt matching against the RFC 9309 cases of google/robotstxt-spec-test.
// Usage: node test/bench/robots.mjs CASES.jsonl[.br]
// A case is {id, robots | robotsBase64, agent, url, allowed, googleSpecific, disputed?}.
import { parseRobots } from '../../dist/web/robots-rules.js';
import { readJsonLines } from './corpus.mjs';

const [file] = process.argv.slice(2);
if (!file) {
  console.error('Usage: node test/bench/robots.mjs CASES.jsonl[.br]');
  process.exit(2);
}

const cases = readJsonLines(file).filter((one) => !one.googleSpecific && !one.disputed);

const wrong = cases.filter(({ robots, robotsBase64, agent, url, allowed }) => {
  const body = robotsBase64 ? Buffer.from(robotsBase64, 'base64') : Buffer.from(robots);
  const target = new URL(url);
  return parseRobots(target.origin, body, [agent]).allows(target) !== allowed;
});

for (const { id, agent, url, allowed } of wrong)
  console.log(`${id}: ${agent} ${allowed ? 'may' : 'may not'} get ${url}`);
console.log(`${cases.length - wrong.length} of ${cases.length} cases pass`);
process.exitCode = wrong.length > 0 ? 1 : 0;
