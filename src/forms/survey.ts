import { type Element, isTag, type ParentNode } from 'domhandler';
import { closest, contains, parentElement } from '../page/dom.js';
import type { Page } from '../page/page.js';
import { isAddress, isPressable, isWidget } from './elements.js';

/** All that one walk of a page tells about its forms. */
export interface Survey {
  /** Each `<form>` with the fields and buttons that belong to it, all in document order. */
  readonly forms: ReadonlyMap<Element, readonly Element[]>;
  /** Fields and buttons that belong to no form. */
  readonly loose: readonly Element[];
  readonly owners: ReadonlyMap<Element, Element>;
  readonly byId: ReadonlyMap<string, Element>;
  /** By the id that they are `for`. */
  readonly labels: ReadonlyMap<string, Element>;
}

const FIELD_TAGS = new Set(['input', 'select', 'textarea', 'button']);
const TABLE_PARTS = new Set(['table', 'tbody', 'thead', 'tfoot', 'tr']);

const surveys = new WeakMap<Page, Survey>();

export function surveyOf(page: Page): Survey {
  const survey = surveys.get(page) ?? takeSurvey(page);
  surveys.set(page, survey);
  return survey;
}

const takesPart = (element: Element): boolean =>
  FIELD_TAGS.has(element.name) || isWidget(element) || (isPressable(element) && !isAddress(element.attribs.href));

/** A `<form>` between a table's rows is parsed as empty, yet browsers give it the fields that follow. */
function adopts(form: Element, field: Element): boolean {
  const table = TABLE_PARTS.has(parentElement(form)?.name ?? '') && closest(form, ({ name }) => name === 'table');
  return table ? contains(table, field) : false;
}

function takeSurvey(page: Page): Survey {
  const forms = new Map<Element, Element[]>();
  const byId = new Map<string, Element>();
  const labels = new Map<string, Element>();
  const fields: [field: Element, around: Element | undefined][] = [];
  let latest: Element | undefined;

  const visit = (parent: ParentNode, around: Element | undefined): void => {
    for (const node of parent.children) {
      if (!isTag(node)) continue;
      const { id, for: target } = node.attribs;
      if (id && !byId.has(id)) byId.set(id, node);
      if (node.name === 'form') {
        forms.set(node, []);
        latest = node;
      } else if (node.name === 'label' && target && !labels.has(target)) labels.set(target, node);
      else if (takesPart(node)) fields.push([node, around ?? (latest && adopts(latest, node) ? latest : undefined)]);
      visit(node, node.name === 'form' ? node : around);
    }
  };
  visit(page.root, undefined);

  const loose: Element[] = [];
  const owners = new Map<Element, Element>();
  for (const [field, around] of fields) {
    const owner = field.attribs.form === undefined ? around : byId.get(field.attribs.form);
    const members = owner && forms.get(owner);
    (members ?? loose).push(field);
    if (members) owners.set(field, owner);
  }
  return { forms, loose, owners, byId, labels };
}
