// Every function in this folder is sent to the page as source text, so each must stand alone.

/** What deeptrawl keeps in each frame. */
export interface Probe {
  /** Grows whenever the page changes its DOM or starts a request. */
  activity: number;
  /** Resolves once no request or short timer is pending, or says why it stopped waiting. */
  idle(patienceMs: number): Promise<'idle' | 'leaving' | 'restless'>;
  nextFrame(): Promise<void>;
  /** Every element, those in shadow roots included. */
  elements(): Element[];
  shadowOf(element: Element): ShadowRoot | null;
  handleOf(element: Element): number;
  elementOf(handle: number): HTMLElement;
  /** The events of a mouse click, in order. Widgets listen to any one of them. */
  click(element: HTMLElement): void;
}

declare global {
  interface Window {
    deeptrawl: Probe;
  }
}

/** Runs before the page's own scripts. It lets the crawler wait for the page's work instead of for a fixed time. */
export function installProbe(): void {
  const LONGEST_TIMER_MS = 1500;
  // A timer set by a timer set by a timer is an animation or a poll, and never ends.
  const LONGEST_CHAIN = 2;
  const startTimer = window.setTimeout.bind(window);
  const stopTimer = window.clearTimeout.bind(window);
  const timers = new Set<number>();
  const handles = new WeakMap<Element, number>();
  const handled: WeakRef<Element>[] = [];
  const shadows = new WeakMap<Element, ShadowRoot>();
  const changes = new MutationObserver(() => probe.activity++);
  const everything = { childList: true, characterData: true, subtree: true };
  let [requests, chain, leaving] = [0, 0, false];

  const probe: Probe = {
    activity: 0,
    async idle(patienceMs) {
      const deadline = performance.now() + patienceMs;
      for (;;) {
        await probe.nextFrame();
        if (leaving) {
          leaving = false;
          return 'leaving';
        }
        if (requests === 0 && timers.size === 0 && document.readyState === 'complete') return 'idle';
        if (performance.now() > deadline) return 'restless';
      }
    },
    // Observers are told just after a frame is drawn. Frames that are off screen are never drawn.
    nextFrame: () =>
      new Promise((resolve) => {
        requestAnimationFrame(() => startTimer(resolve));
        startTimer(resolve, 100);
      }),
    elements() {
      const within = (root: ParentNode): Element[] =>
        [...root.querySelectorAll('*')].flatMap((element) => {
          const shadow = probe.shadowOf(element);
          return shadow ? [element, ...within(shadow)] : element;
        });
      return within(document);
    },
    shadowOf: (element) => element.shadowRoot ?? shadows.get(element) ?? null,
    handleOf(element) {
      const handle = handles.get(element) ?? handled.push(new WeakRef(element)) - 1;
      handles.set(element, handle);
      return handle;
    },
    elementOf(handle) {
      const element = handled[handle]?.deref();
      if (element instanceof HTMLElement && element.isConnected) return element;
      throw new Error('The page replaced a control while it was being used.');
    },
    click(element) {
      const init = { bubbles: true, cancelable: true, composed: true, pointerType: 'mouse', isPrimary: true };
      for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup']) {
        element.dispatchEvent(new PointerEvent(type, init));
      }
      element.click();
    },
  };
  Object.defineProperty(window, 'deeptrawl', { value: probe });
  changes.observe(document, everything);

  /** Calls `after` with the result of each call of a built-in method. */
  function watch(owner: object, method: string, after: (result: unknown, self: unknown) => void): void {
    const original: unknown = Reflect.get(owner, method);
    if (typeof original !== 'function') return;
    Reflect.set(owner, method, function (this: unknown, ...args: unknown[]) {
      const result: unknown = Reflect.apply(original, this, args);
      after(result, this);
      return result;
    });
  }
  function awaited(work: unknown): void {
    const done = () => requests--;
    requests++;
    probe.activity++;
    Promise.resolve(work).then(done, done);
  }

  watch(window, 'fetch', awaited);
  for (const method of ['json', 'text', 'arrayBuffer']) watch(Response.prototype, method, awaited);
  watch(XMLHttpRequest.prototype, 'send', (_, request) => {
    if (!(request instanceof XMLHttpRequest) || request.readyState === XMLHttpRequest.DONE) return;
    awaited(new Promise((resolve) => request.addEventListener('loadend', resolve)));
  });
  watch(Element.prototype, 'attachShadow', (root) => {
    if (!(root instanceof ShadowRoot)) return;
    shadows.set(root.host, root);
    changes.observe(root, everything);
  });
  Reflect.set(window, 'setTimeout', (callback: TimerHandler, delayMs = 0, ...args: unknown[]) => {
    if (typeof callback === 'string') return startTimer(callback, delayMs);
    const depth = chain + 1;
    const timer = startTimer(() => {
      timers.delete(timer);
      chain = depth;
      try {
        Reflect.apply(callback, window, args);
      } finally {
        chain = 0;
      }
    }, delayMs);
    if (delayMs <= LONGEST_TIMER_MS && depth <= LONGEST_CHAIN) timers.add(timer);
    return timer;
  });
  Reflect.set(window, 'clearTimeout', (timer: number) => {
    timers.delete(timer);
    stopTimer(timer);
  });

  const navigation: unknown = Reflect.get(window, 'navigation');
  if (navigation instanceof EventTarget) {
    navigation.addEventListener('navigate', () => {
      leaving = true;
    });
    // Both mean that this document stays.
    for (const type of ['navigatesuccess', 'navigateerror']) {
      navigation.addEventListener(type, () => {
        leaving = false;
      });
    }
  }
}

export const whenIdle = (patienceMs: number): ReturnType<Probe['idle']> => window.deeptrawl.idle(patienceMs);
