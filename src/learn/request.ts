import { unlessFault } from '../session/faults.js';
import type { Layout } from '../extract/layout.js';
import type { View } from '../extract/view.js';
import type { Submission } from '../forms/model.js';
import type { RequestRecipe } from '../recipe/recipe.js';
import { endpointOf } from '../recipe/request.js';
import { decode } from '../session/codecs.js';
import { headersWhere } from '../web/request-headers.js';
import { asView, type Draft, recordsIn, settingsOf } from './draft.js';
import type { Example, LearnedList } from './trials.js';
import { noteExample } from './patterns.js';

/** Those that a session or the gate supplies. */
const OWN_HEADERS = /^(?:cookie|user-agent|referer|origin|sec-.*|upgrade-insecure-requests)$/;

/** The headers to send again: all of a script's call, and only the language of a page. */
export const headersFor = (by: RequestRecipe['by'], { headers }: Submission) =>
  headersWhere(headers, (name) => (by === 'call' ? !OWN_HEADERS.test(name) : name === 'accept-language'));

export const isSameCall = (one?: Submission, other?: Submission): boolean =>
  one?.url === other?.url && String(one?.body) === String(other?.body);

/** The request whose reply brought the example's records. */
function carrierOf({ call, delivery: { exchanges, document } }: Example) {
  const own = exchanges.filter(({ reply }) => new URL(reply.url).host === new URL(document.page.url).host);
  if (call) return { request: call.request, kind: 'api' };
  return (
    own.findLast(({ kind }) => kind === 'document') ??
    own.toSorted((a, b) => b.reply.body.length - a.reply.body.length)[0]
  );
}

/** How the example's query might be sent without the page, the likeliest first. */
function waysFor({ blank: { found, page }, route }: Draft, example: Example): RequestRecipe['by'][] {
  const carrier = carrierOf(example);
  const { exchanges, document, unasked } = example.delivery;
  if (example.call) {
    // A call that the page repeats until the answer is whole gives only a part when it is sent once.
    const { request: own } = example.call;
    const same = exchanges.filter(({ request }) => isSameCall(request, own));
    return new Set(same.map(({ reply }) => reply.body.length)).size > 1 ? [] : ['call'];
  }
  const [first] = exchanges;
  const { listing } = route.form;
  const action = found && URL.parse(found.submit?.attribs.formaction ?? found.element.attribs.action ?? '', page.base);
  const isSent =
    listing ?? (found?.element.name === 'form' && found.controls.some(({ elements }) => elements[0]?.attribs.name));
  const goesElsewhere =
    !listing && first?.kind === 'document' && new URL(first.request.url).pathname !== action?.pathname;
  const hasAddress = document.page.url !== page.url || Object.keys(example.query).length === 0;
  const isCall = carrier && !unasked && (carrier.kind === 'api' || (carrier.request.method === 'POST' && !isSent));
  return [
    ...(isSent && !goesElsewhere ? ['form' as const] : []),
    ...(isCall ? ['call' as const] : []),
    ...(hasAddress ? ['address' as const] : []),
  ];
}

/**
 * Writes into the route how the site is asked: by the first way that returns over HTTP what the page showed, else in
 * the browser. `layoutWith` gives the layout, having seen the answer a second time. Undefined unless replay took over.
 */
export async function learnRequest(
  draft: Draft,
  example: Example,
  layoutWith: (repeat?: View) => Layout | undefined,
): Promise<LearnedList | undefined> {
  const { route, session, options } = draft;
  const { query, delivery, call } = example;
  if (!delivery.inBrowser) return undefined;
  const settings = settingsOf(draft, query);
  const carrier = carrierOf(example)?.request;
  const redirects = delivery.unasked
    ? []
    : delivery.exchanges.filter(({ kind, reply }) => kind === 'document' && reply.status >= 300 && reply.status < 400);
  const inBrowser: RequestRecipe = {
    by: 'browser',
    ...(carrier && { endpoint: endpointOf(carrier, query) }),
    ...(call && { format: call.format }),
    ...(redirects.length > 0 && { overhead: redirects.length }),
    ...((delivery.unasked ?? !carrier) && { local: true }),
  };
  for (const by of options.browserOnly ? [] : waysFor(draft, example)) {
    route.request = { ...inBrowser, by, ...(carrier && { headers: headersFor(by, carrier) }) };
    const sent = by === 'address' ? { method: 'GET', url: delivery.document.page.url } : carrier;
    if (sent && by !== 'form') noteExample(route.request, settings, sent);
    await session.handOver(delivery, settings, draft.blank);
    const replayed = await session.http.send(settings).catch(unlessFault);
    const reply = replayed?.exchanges[0]?.reply;
    const view = call ? reply && decode(call.format, reply) : replayed && asView(replayed.document);
    const layout = view && layoutWith(view);
    if (layout && replayed && agree(draft, layout, example, view)) return { example, layout, replayed };
  }
  route.request = inBrowser;
  return undefined;
}

/** The same records, give or take a shifting order, with no field left to a script. */
function agree(draft: Draft, layout: Layout, example: Example, view: View): boolean {
  const [shown, fetched] = [recordsIn(draft, layout, example), recordsIn(draft, layout, { ...example, view })];
  const ids = new Set(fetched.map(({ id }) => id));
  const names = new Set(fetched.flatMap(({ fields }) => Object.keys(fields)));
  const same = shown.filter(({ id, fields }) => ids.has(id) && Object.keys(fields).every((name) => names.has(name)));
  return same.length * 2 > shown.length;
}
