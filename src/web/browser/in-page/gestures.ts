export function press(handle: number): void {
  const element = window.deeptrawl.elementOf(handle);
  // Keeps the answer in this frame.
  element.removeAttribute('target');
  element.removeAttribute('formtarget');
  window.deeptrawl.click(element);
}

/** Sets a field or a select, and tells the page as typing or choosing would. */
export function setValue({ handle, value }: { handle: number; value: string }): void {
  const element = window.deeptrawl.elementOf(handle);
  // React and its like shadow `value` on the element to tell their own writes from a person's.
  Reflect.set(Object.getPrototypeOf(element) as object, 'value', value, element);
  if (element instanceof HTMLSelectElement && element.multiple) {
    for (const option of element.options) option.selected = value.split('\n').includes(option.value);
  }
  const init = { bubbles: true, composed: true };
  element.dispatchEvent(new Event('input', init));
  if (!(element instanceof HTMLSelectElement)) element.dispatchEvent(new KeyboardEvent('keyup', init));
  element.dispatchEvent(new Event('change', init));
}

export const valueIn = (handle: number): unknown => Reflect.get(window.deeptrawl.elementOf(handle), 'value');

export const captionIn = (handle: number): string => window.deeptrawl.elementOf(handle).innerText;

/** Puts the caret in a field with its text selected, so that real keys replace it. */
export function focusField(handle: number): void {
  const element = window.deeptrawl.elementOf(handle);
  // Date pickers lock their field against typing, yet mostly read what it holds.
  if (element.hasAttribute('readonly')) {
    element.removeAttribute('readonly');
    element.addEventListener('blur', () => element.setAttribute('readonly', ''), { once: true });
  }
  element.focus({ preventScroll: true });
  if (element instanceof HTMLInputElement) element.select();
}

export function setTicked(boxes: { handle: number; ticked: boolean }[]): void {
  for (const { handle, ticked } of boxes) {
    const box = window.deeptrawl.elementOf(handle);
    if (!(box instanceof HTMLInputElement) || box.checked === ticked) continue;
    if (ticked || box.type === 'checkbox') box.click();
    else box.checked = false;
  }
}

export function submitFormOf(handle: number): void {
  const form: unknown = Reflect.get(window.deeptrawl.elementOf(handle), 'form');
  if (form instanceof HTMLFormElement) HTMLFormElement.prototype.requestSubmit.call(form);
}

/** Presses a widget, having noted what is on screen so that what it opens can be told from the rest. */
export function open(handle: number): void {
  const probe = window.deeptrawl;
  probe.shownBefore = new WeakSet(
    probe.elements().filter((element) => element.checkVisibility({ visibilityProperty: true })),
  );
  const element = probe.elementOf(handle);
  const focused = document.activeElement;
  probe.click(element);
  // As with a mouse, focus follows the press, unless the widget has put it elsewhere.
  if (document.activeElement === focused) element.focus({ preventScroll: true });
}

/** The entries of the list or calendar that is open: by their role, else the most alike texts that have appeared. */
export function shownChoices(): { handle: number; label: string }[] {
  const probe = window.deeptrawl;
  const isShown = (element: Element) =>
    element.checkVisibility({ visibilityProperty: true }) &&
    element.getBoundingClientRect().width > 0 &&
    !element.closest('[aria-disabled=true], [aria-live][aria-atomic]');
  const shown = probe.elements().filter((element) => element.localName !== 'option' && isShown(element));
  const byRole = shown.filter(
    (element) => element.matches('[role=option]') && (element.parentElement?.getBoundingClientRect().height ?? 1) > 0,
  );
  const kinds = new Map<string, Element[]>();
  for (const element of byRole.length > 0 ? [] : shown) {
    const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim() !== '');
    const kind = `${element.localName} ${element.classList[0] ?? ''}`;
    if (hasText && !probe.shownBefore.has(element)) kinds.set(kind, [...(kinds.get(kind) ?? []), element]);
  }
  const [alike = []] = [...kinds.values()].filter(({ length }) => length > 1).sort((a, b) => b.length - a.length);
  return [...byRole, ...alike].map((element) => ({
    handle: probe.handleOf(element),
    label: element.textContent.replace(/\s+/g, ' ').trim(),
  }));
}

/** Scrolls the list that holds a choice on by nearly its height. False at its end. */
export function scrollChoices(handle: number): boolean {
  let pane: Element | null = window.deeptrawl.elementOf(handle);
  while (pane && pane !== document.body && pane.scrollHeight <= pane.clientHeight + 1) pane = pane.parentElement;
  if (!pane || pane === document.body) return false;
  const top = pane.scrollTop;
  pane.scrollBy({ top: pane.clientHeight * 0.9, behavior: 'instant' });
  return pane.scrollTop > top;
}

/** So that a new list does not start out scrolled to its end and load further pages unasked. */
export function scrollToStart(): void {
  for (const element of window.deeptrawl.elements()) {
    if (element.scrollTop > 0) element.scrollTo({ top: 0, behavior: 'instant' });
  }
}

/** Scrolls on, less than a screen at a time as virtual lists need, until the page reacts. False at the very end. */
export async function scrollOn(): Promise<boolean> {
  const probe = window.deeptrawl;
  const scrolls = (element: Element) =>
    element.scrollHeight > element.clientHeight &&
    (element === document.scrollingElement || /auto|scroll/.test(getComputedStyle(element).overflowY));
  const panes = probe.elements().filter(scrolls);
  const before = probe.activity;
  let movedAtAll = false;
  while (probe.activity === before) {
    const moved = panes.filter((pane) => {
      const top = pane.scrollTop;
      pane.scrollBy({ top: pane.clientHeight * 0.9, behavior: 'instant' });
      return pane.scrollTop > top;
    });
    if (moved.length === 0) break;
    movedAtAll = true;
    await probe.nextFrame();
  }
  return movedAtAll;
}
