import { z } from 'zod';
import { type Content, lengthOf } from '../page/content.js';
import { findElements } from '../page/dom.js';
import type { Link } from '../page/links.js';
import type { PageView } from '../page/view.js';
import type { Ledger, Lessons } from './lessons.js';
import { routeOf } from './shape.js';

/** Less text than this is a shell that a script may fill. */
const THIN_TEXT = 200;
/** Trials without gain, after which a kind of page, or every page of the site that is not thin, goes without. */
const TRIALS = { kind: 2, site: 12, thinOnSite: 40 };
/** Rendering must add this much text, in characters and as a share, or a link, or a first box. */
const GAIN = { characters: 40, share: 0.1 };
const WHOLE_SITE = '*';

const trialsSchema = z.object({ vain: z.number(), gains: z.boolean() });

/** Learns which of a site's pages are worth rendering in a browser, by trying a few of each kind. */
export class Rendering {
  private readonly trials: Ledger<z.infer<typeof trialsSchema>>;

  constructor(lessons: Lessons) {
    this.trials = lessons.ledger('rendering', trialsSchema, { vain: 0, gains: false });
  }

  /** For a page that has scripts, as it came over HTTP. */
  isWorthIt(url: URL, plain: PageView): boolean {
    const { vain, gains } = this.trials.get(kindOf(url, plain));
    const allowance = isThin(plain) ? TRIALS.thinOnSite : TRIALS.site;
    return gains || (vain < TRIALS.kind && this.trials.get(WHOLE_SITE).vain < allowance);
  }

  /** Whether pages of this kind are known to need their scripts. */
  gains(url: URL, plain: PageView): boolean {
    return this.trials.get(kindOf(url, plain)).gains;
  }

  /** Whether the browser's view holds more. */
  compare(url: URL, plain: PageView, rendered: PageView): boolean {
    const gains =
      addsText(plain.content, rendered.content) ||
      addsLinks(url, plain.links, rendered.links) ||
      (boxesIn(plain) === 0 && boxesIn(rendered) > 0);
    const kind = kindOf(url, plain);
    if (this.trials.get(kind).gains) return gains;
    for (const subject of [kind, WHOLE_SITE]) {
      this.trials.set(subject, { vain: gains ? 0 : this.trials.get(subject).vain + 1, gains });
    }
    return gains;
  }
}

const isThin = ({ content }: PageView): boolean => lengthOf(content) < THIN_TEXT;

/** A search form may exist only once the scripts have run. */
const boxesIn = ({ page }: PageView): number =>
  findElements(
    page.root,
    ({ name, attribs }) => name === 'select' || (name === 'input' && /^(text|search|)$/.test(attribs.type ?? '')),
  ).length;

const kindOf = (url: URL, plain: PageView): string => `${routeOf(url)} ${isThin(plain) ? 'thin' : 'full'}`;

function addsText(plain: Content, rendered: Content): boolean {
  const before = lengthOf(plain);
  const least =
    before < THIN_TEXT ? Math.min(GAIN.characters, before / 2) : Math.max(GAIN.characters, before * GAIN.share);
  return lengthOf(rendered) - before > least;
}

/** Counted, not compared: scripts often rewrite the links that are there. */
function addsLinks(url: URL, plain: readonly Link[], rendered: readonly Link[]): boolean {
  const onSite = (links: readonly Link[]): number =>
    links.filter((link) => link.url.host === url.host && link.url.href !== url.href).length;
  return onSite(rendered) > onSite(plain);
}
