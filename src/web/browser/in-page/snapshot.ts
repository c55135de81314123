export interface Snapshot {
  readonly html: string;
  readonly url: string;
  readonly charset: string;
}

/** The frame as HTML, with shadow roots flattened, live values written back and the things to operate marked. */
export function takeSnapshot(marks: { handle: string; invisible: string; pointer: string }): Snapshot {
  const probe = window.deeptrawl;
  const VOID = new Set('area base br col embed hr img input link meta source track wbr'.split(' '));
  const OPAQUE = new Set(['script', 'style', 'noscript', 'template', 'iframe']);
  const OPERABLE = 'a,button,input,select,textarea,summary,[role],[onclick],[tabindex]';
  const escape = (text: string) => text.replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  // The colon keeps a made-up id out of learned selectors, which must also fit the page as HTTP brings it.
  const idOf = (form: HTMLFormElement) => form.getAttribute('id') ?? `:${probe.handleOf(form)}`;

  /** A small element that a script handles often shows that only by the cursor, which all inside it inherit. */
  function showsPointer(element: Element): boolean {
    const pointing = (each: Element | null) => each !== null && getComputedStyle(each).cursor === 'pointer';
    const isSmall = element.childElementCount <= 3 && element.textContent.length <= 60 && element.localName !== 'label';
    return isSmall && pointing(element) && !pointing(element.parentElement) && !element.querySelector('a,button,input');
  }

  function attributesOf(element: Element): string {
    const values = new Map<string, string>();
    for (const name of element.getAttributeNames()) values.set(name, element.getAttribute(name) ?? '');
    const flag = (name: string, on: boolean) => (on ? values.set(name, '') : values.delete(name));
    if (element instanceof HTMLOptionElement) flag('selected', element.selected);
    if (element instanceof HTMLFormElement) values.set('id', idOf(element));
    if (element instanceof HTMLInputElement) {
      if (['checkbox', 'radio'].includes(element.type)) flag('checked', element.checked);
      else if (element.value || values.has('value')) values.set('value', element.value);
    }
    const operable = element.matches(OPERABLE);
    if (!operable && showsPointer(element)) flag(marks.pointer, true);
    if (operable || values.has(marks.pointer)) {
      values.set(marks.handle, `${probe.handleOf(element)}`);
      flag(marks.invisible, !element.checkVisibility({ visibilityProperty: true }));
      // A form that began inside a table owns controls that are not inside it.
      const owner: unknown = Reflect.get(element, 'form');
      if (owner instanceof HTMLFormElement && !owner.contains(element)) values.set('form', idOf(owner));
    }
    let text = '';
    for (const [name, value] of values) text += ` ${name}="${escape(value)}"`;
    return text;
  }

  function contentOf(element: Element): string {
    if (element instanceof HTMLTextAreaElement) return escape(element.value);
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    let text = '';
    for (const child of assigned.length > 0 ? assigned : (probe.shadowOf(element) ?? element).childNodes) {
      text += write(child);
    }
    return text;
  }

  function write(node: Node): string {
    if (node instanceof Text) return escape(node.data);
    if (!(node instanceof Element)) return '';
    const name = node.localName;
    if (node instanceof HTMLSlotElement) return contentOf(node);
    const start = `<${name}${attributesOf(node)}>`;
    return VOID.has(name) ? start : `${start}${OPAQUE.has(name) ? '' : contentOf(node)}</${name}>`;
  }

  // The doctype decides how some markup nests when it is parsed again.
  const doctype = document.compatMode === 'CSS1Compat' ? '<!doctype html>' : '';
  return {
    html: doctype + write(document.documentElement),
    url: location.href,
    charset: document.characterSet.toLowerCase(),
  };
}
