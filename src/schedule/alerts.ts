import { changeText } from '../output/change-text.js';
import { chatMessage } from '../output/chat.js';
import { recordTitle } from '../output/document-text.js';
import { postWebhook } from '../output/webhook.js';
import type { Change } from '../store/changes.js';
import { fromJson } from '../store/json.js';
import { settleWebhook, unsentRuns } from '../store/schedules.js';
import type { Store } from '../store/store.js';
import type { Definition } from './definitions.js';
import { changeCount, hasFailed, headline, type RunResult } from './result.js';

const GIVE_UP_AFTER_MS = 3 * 86_400_000;

/** Posts the results that a schedule's webhook has not had yet, in their order. Returns what went wrong, if anything. */
export async function sendAlerts(
  store: Store,
  schedule: Definition,
  signal?: AbortSignal,
): Promise<string | undefined> {
  if (!schedule.webhook) return undefined;
  // A proxy that is named by its address is for the sites alone.
  const proxy = /(^| )--proxy[ =]env( |$)/.test(schedule.command.join(' ')) ? 'env' : undefined;
  let problem: string | undefined;
  for (const run of await unsentRuns(store.db, schedule)) {
    const result = fromJson<RunResult>(run.result);
    const delivery = await postWebhook(schedule.webhook, result.id, bodyOf(schedule, result), signal, proxy);
    if (delivery.state === 'pending' && Date.now() - Date.parse(result.finishedAt) < GIVE_UP_AFTER_MS) {
      return `the webhook failed (${delivery.reason}), and will be sent again`;
    }
    if (delivery.state !== 'delivered') problem = `the webhook failed (${delivery.reason}), and was given up`;
    await store.write((tx) => settleWebhook(tx, run.id, delivery.state === 'delivered' ? 'delivered' : 'failed'));
  }
  return problem;
}

function bodyOf({ name, webhookFormat = 'json' }: Definition, result: RunResult): object {
  const text = `deeptrawl ${name}: ${headline(result)}`;
  if (webhookFormat === 'json') return { event: hasFailed(result) ? 'failed' : 'changed', text, ...result };
  const { errors, warnings = [], sample, changes } = result;
  const lines = [...errors, ...warnings, ...sample.map(chatLine)];
  return chatMessage(webhookFormat, text, lines, changeCount(changes) - sample.length);
}

const chatLine = (change: Change): string =>
  `${change.change}${change.before ? ` ${recordTitle(change.fields)}` : ''}: ${changeText(change)}`;
