// Lists how one field has changed in the last week, from the store of earlier harvests.
// Usage: node examples/price-watch.mjs FOLDER FIELD
import { changes } from 'deeptrawl';

const [out, field = 'Price'] = process.argv.slice(2);
const since = new Date(Date.now() - 7 * 24 * 3_600_000);

for await (const { url, before, fields } of changes({ out, since })) {
  const [old, now] = [before?.[field], fields[field]].map((value) => JSON.stringify(value));
  if (before && old !== now) console.log(`${url}: ${old} → ${now}`);
}
