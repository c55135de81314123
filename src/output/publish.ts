import { setTimeout } from 'node:timers/promises';
import type { StoredDocument } from '../store/documents.js';
import { follow, rejectedDocuments, saveRejections } from '../store/followers.js';
import type { Store } from '../store/store.js';
import { OpenSearchIndex, type Receipt } from './opensearch.js';
import { counted } from './terminal.js';

/** Before each further try of what a busy or failing server rejected. */
const WAITS_MS = [500, 2000, 8000];

export interface Published {
  /** The index's address, without credentials. */
  readonly to: string;
  sent: number;
  removed: number;
  /** The next publish tries these again. */
  rejected: number;
}

/** Sends an index what it lacks: all that changed since it was last published to, and what it rejected then. */
export async function publish(
  store: Store,
  address: string,
  notice: (message: string) => void,
  { onBatch, proxy }: { onBatch?: (documents: number) => Promise<void>; proxy?: string } = {},
): Promise<Published> {
  const index = new OpenSearchIndex(address, proxy);
  try {
    const { uuid, isNew } = await index.open();
    const follower = `opensearch ${uuid ?? index.name}`;
    if (isNew) await store.write((tx) => tx.deleteFrom('followers').where('name', '=', follower).execute());
    const result: Published = { to: index.name, sent: 0, removed: 0, rejected: 0 };
    const rejectedNow = new Set<number>();
    const deliver = async (documents: readonly StoredDocument[]): Promise<void> => {
      if (documents.length === 0) return;
      const rejected: number[] = [];
      for (const { document, status, error } of await sendWithRetries(index, documents, notice)) {
        rejectedNow.delete(document.number);
        if (error) {
          rejected.push(document.number);
          rejectedNow.add(document.number);
          notice(`rejected: ${nameOf(document)}: ${error}`);
        } else if (!document.removed) result.sent++;
        else if (status !== 404) result.removed++;
      }
      const offered = documents.map(({ number }) => number);
      await store.write((tx) => saveRejections(tx, follower, offered, rejected));
      await onBatch?.(documents.length);
    };
    await follow(store, follower, deliver);
    for await (const documents of rejectedDocuments(store.db, follower)) {
      await deliver(documents.filter(({ number }) => !rejectedNow.has(number)));
    }
    await index.refresh();
    return { ...result, rejected: rejectedNow.size };
  } finally {
    await index.close();
  }
}

const mayPass = ({ status, error }: Receipt): boolean => error !== undefined && (status === 429 || status >= 500);

async function sendWithRetries(
  index: OpenSearchIndex,
  documents: readonly StoredDocument[],
  notice: (message: string) => void,
): Promise<Receipt[]> {
  let receipts = await index.send(documents);
  for (const waitMs of WAITS_MS) {
    const again = receipts.filter(mayPass);
    if (!again[0]) break;
    notice(`Trying ${counted(again.length, 'document')} again: ${again[0].error ?? ''}`);
    await setTimeout(waitMs);
    const settled = receipts.filter((receipt) => !mayPass(receipt));
    receipts = [...settled, ...(await index.send(again.map(({ document }) => document)))];
  }
  const outage = receipts.find((receipt) => receipt.outage)?.outage;
  if (outage) throw outage;
  return receipts;
}

const nameOf = (document: StoredDocument): string =>
  document.kind === 'page' ? document.url : `record ${document.id} (${document.url ?? document.source})`;
