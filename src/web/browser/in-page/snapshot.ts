/** The frame as HTML, with shadow roots flattened, live values written back and the things to operate marked. */
export function takeSnapshot(marks: { handle: string; invisible: string; pointer: string }) {
  const probe = window.deeptrawl;
  const VOID = new Set('area base br col embed hr img input link meta source track wbr'.split(' '));
  const OPAQUE = new Set(['script', 'style', 'noscript', 'template', 'iframe']);
  const CONTROLS = new Set(['a', 'button', 'input', 'select', 'textarea', 'summary']);
  const WIDGETS = '[role],[onclick],[tabindex]';
  const widgets = new Set(document.querySelectorAll(WIDGETS));
  const escape = (text: string) =>
    /[&<"]/.test(text) ? text.replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`) : text;
  // The colon keeps a made-up id out of learned selectors, which must also fit the page as HTTP brings it.
  const idOf = (form: HTMLFormElement) => form.getAttribute('id') ?? `:${probe.handleOf(form)}`;
  /** The links, buttons and inputs that have been written so far. */
  let pressable = 0;

  /** A small element that a script handles often shows that only by the cursor, which all inside it inherit. */
  function showsPointer(element: Element): boolean {
    const pointing = (each: Element | null) => each !== null && getComputedStyle(each).cursor === 'pointer';
    const isSmall = element.childElementCount <= 3 && element.textContent.length <= 60;
    return isSmall && pointing(element) && !pointing(element.parentElement);
  }

  /** The attributes whose live values differ from the markup's. Null leaves one out. */
  function stateOf(element: Element): Record<string, string | null> | undefined {
    if (element instanceof HTMLOptionElement) return { selected: element.selected ? '' : null };
    if (element instanceof HTMLFormElement) return { id: idOf(element) };
    if (!(element instanceof HTMLInputElement)) return undefined;
    const { type, checked, value } = element;
    if (type === 'checkbox' || type === 'radio') return { checked: checked ? '' : null };
    return value || element.hasAttribute('value') ? { value } : undefined;
  }

  function marksOf(element: Element): string {
    const isShown = element.checkVisibility({ visibilityProperty: true });
    // A form that began inside a table owns controls that are not inside it.
    const owner: unknown = Reflect.get(element, 'form');
    const form = owner instanceof HTMLFormElement && !owner.contains(element) ? ` form="${escape(idOf(owner))}"` : '';
    return `${form} ${marks.handle}="${probe.handleOf(element)}"${isShown ? '' : ` ${marks.invisible}=""`}`;
  }

  function contentOf(element: Element): string {
    if (element instanceof HTMLTextAreaElement) return escape(element.value);
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    if (assigned.length > 0) return assigned.map(write).join('');
    const root = probe.shadowOf(element);
    if (root) for (const each of root.querySelectorAll(WIDGETS)) widgets.add(each);
    let text = '';
    for (let child = (root ?? element).firstChild; child; child = child.nextSibling) text += write(child);
    return text;
  }

  function write(node: Node): string {
    if (node instanceof Text) return escape(node.data);
    if (!(node instanceof Element)) return '';
    const name = node.localName;
    if (name === 'slot') return contentOf(node);
    const before = pressable;
    const end = VOID.has(name) ? '' : `${OPAQUE.has(name) ? '' : contentOf(node)}</${name}>`;
    const state = stateOf(node);
    let start = `<${name}`;
    for (const key of node.getAttributeNames())
      if (!state || !Object.hasOwn(state, key)) start += ` ${key}="${escape(node.getAttribute(key) ?? '')}"`;
    for (const key in state) if (state[key] !== null) start += ` ${key}="${escape(state[key] ?? '')}"`;
    if (name === 'a' || name === 'button' || name === 'input') pressable++;
    if (CONTROLS.has(name) || widgets.has(node)) start += marksOf(node);
    else if (pressable === before && name !== 'label' && name !== 'option' && showsPointer(node))
      start += ` ${marks.pointer}=""${marksOf(node)}`;
    return `${start}>${end}`;
  }

  // The doctype decides how some markup nests when it is parsed again.
  const doctype = document.compatMode === 'CSS1Compat' ? '<!doctype html>' : '';
  const html = doctype + write(document.documentElement);
  return { html, url: location.href, charset: document.characterSet.toLowerCase() };
}
