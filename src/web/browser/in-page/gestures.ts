export function press(handle: number): void {
  const element = window.deeptrawl.elementOf(handle);
  // Keeps the answer in this frame.
  const form: unknown = Reflect.get(element, 'form');
  for (const owner of [element, form]) if (owner instanceof Element) owner.removeAttribute('target');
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

/** The choices of the ARIA list that is open. */
export function shownChoices(): { handle: number; label: string }[] {
  const probe = window.deeptrawl;
  return probe
    .elements()
    .filter((element) => element.matches('[role=option]:not([aria-disabled=true])') && element.checkVisibility())
    .map((element) => ({ handle: probe.handleOf(element), label: element.textContent.replace(/\s+/g, ' ').trim() }));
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
