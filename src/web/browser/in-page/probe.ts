// Every function in this folder is sent to the page as source text, so each must stand alone.

/** How a frame stands once it has been waited for. */
export interface FrameState {
  /** `again`: it has begun something that the crawler must see to first. `restless`: its timers never end. */
  readonly state: 'idle' | 'again' | 'restless';
  /** The delays of the long timers and intervals that have been set since the last gesture. */
  readonly delays: readonly number[];
  /** The addresses of the sockets whose messages wait for their turn. */
  readonly messages: readonly string[];
}

/** What deeptrawl keeps in each frame. */
interface Probe {
  /** Grows whenever the page changes its DOM or starts a request. */
  activity: number;
  /** What was on screen before a widget was opened. */
  shownBefore: WeakSet<Element>;
  /** Resolves once no short timer is pending, and no request but those to `ignored` addresses. */
  idle(patienceMs: number, ignored: readonly string[]): Promise<FrameState>;
  /** Sends the messages that wait. */
  release(): void;
  nextFrame(): Promise<void>;
  /** Every element, those in shadow roots included. */
  elements(): Element[];
  shadowOf(element: Element): ShadowRoot | null;
  handleOf(element: Element): number;
  /** Asking for an element begins a gesture. */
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
  const TIMER_MS = { short: 1500, long: 6000, animation: 200 };
  // A timer set by a timer set by a timer is an animation or a clock, and never ends.
  const LONGEST_CHAIN = 2;
  /** Shorter messages only keep a socket alive. */
  const SHORTEST_MESSAGE = 4;
  const startTimer = window.setTimeout.bind(window);
  const stopTimer = window.clearTimeout.bind(window);
  const shortTimers = new Set<number>();
  const longTimers = new Map<number, number>();
  const requests = new Set<{ url: string }>();
  const messages: { url: string; send: () => void }[] = [];
  const handles = new WeakMap<Element, number>();
  const handled: WeakRef<Element>[] = [];
  const shadows = new WeakMap<Element, ShadowRoot>();
  const changes = new MutationObserver(() => probe.activity++);
  const everything = { childList: true, characterData: true, subtree: true };
  let [chain, began, claimed, pressedAt] = [0, false, false, -Infinity];

  const probe: Probe = {
    activity: 0,
    shownBefore: new WeakSet(),
    async idle(patienceMs, ignored) {
      const deadline = performance.now() + patienceMs;
      const result = (state: FrameState['state']) => ({
        state,
        delays: [...longTimers.values()],
        messages: messages.map(({ url }) => url),
      });
      for (;;) {
        await probe.nextFrame();
        claimed = messages.length > 0;
        if (began || claimed) {
          began = false;
          return result('again');
        }
        const isAsking = [...requests].some(({ url }) => !ignored.includes(url));
        if (!isAsking && shortTimers.size === 0 && document.readyState === 'complete') return result('idle');
        if (performance.now() > deadline) return result('restless');
      }
    },
    release() {
      claimed = false;
      for (const { send } of messages.splice(0)) send();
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
      longTimers.clear();
      pressedAt = performance.now();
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

  /** Puts `wrapper` in the place of a built-in method. It is given the call to make. */
  function wrap(
    owner: object,
    method: string,
    wrapper: (call: () => unknown, self: unknown, args: unknown[]) => unknown,
  ): void {
    const original: unknown = Reflect.get(owner, method);
    if (typeof original !== 'function') return;
    Reflect.set(owner, method, function (this: unknown, ...args: unknown[]) {
      return wrapper(() => Reflect.apply(original, this, args), this, args);
    });
  }
  function awaited<T>(work: T, address: unknown): T {
    const request = {
      url: URL.parse(address instanceof Request ? address.url : String(address), document.baseURI)?.href ?? '',
    };
    const done = () => requests.delete(request);
    requests.add(request);
    probe.activity++;
    Promise.resolve(work).then(done, done);
    return work;
  }

  wrap(window, 'fetch', (call, _, [address]) => {
    began = true;
    return awaited(call(), address);
  });
  for (const method of ['json', 'text', 'arrayBuffer']) {
    wrap(Response.prototype, method, (call, reply) => awaited(call(), reply instanceof Response && reply.url));
  }
  const opened = new WeakMap<object, unknown>();
  wrap(XMLHttpRequest.prototype, 'open', (call, request, [, address]) => {
    opened.set(request as object, address);
    return call();
  });
  wrap(XMLHttpRequest.prototype, 'send', (call, request) => {
    call();
    if (!(request instanceof XMLHttpRequest) || request.readyState === XMLHttpRequest.DONE) return;
    began = true;
    void awaited(new Promise((resolve) => request.addEventListener('loadend', resolve)), opened.get(request));
  });
  // A message is a request: it waits for its turn, and then the page is not idle until something has come back.
  wrap(WebSocket.prototype, 'send', (call, socket, [data]) => {
    const isSignal = (text: unknown) => typeof text === 'string' && text.length < SHORTEST_MESSAGE;
    if (!(socket instanceof WebSocket) || (isSignal(data) && messages.length === 0)) return call();
    const answered = () =>
      new Promise((resolve) => {
        startTimer(resolve, TIMER_MS.long);
        socket.addEventListener('message', (event) => isSignal(event.data) || startTimer(resolve, TIMER_MS.animation));
      });
    messages.push({ url: socket.url, send: () => void (call(), awaited(answered(), socket.url)) });
    return startTimer(() => claimed || probe.release(), TIMER_MS.short);
  });
  wrap(Element.prototype, 'attachShadow', (call) => {
    const root = call() as ShadowRoot;
    shadows.set(root.host, root);
    changes.observe(root, everything);
    return root;
  });

  function noteIfLong(timer: number, delayMs: number): number {
    if (delayMs > TIMER_MS.animation && delayMs <= TIMER_MS.long) longTimers.set(timer, delayMs);
    return timer;
  }
  function endTimer(timer: number): void {
    shortTimers.delete(timer);
    longTimers.delete(timer);
    stopTimer(timer);
  }
  Reflect.set(window, 'setTimeout', (callback: TimerHandler, delayMs = 0, ...args: unknown[]) => {
    if (typeof callback === 'string') return startTimer(callback, delayMs);
    const depth = chain + 1;
    const timer = startTimer(() => {
      endTimer(timer);
      chain = depth;
      try {
        Reflect.apply(callback, window, args);
      } finally {
        chain = 0;
      }
    }, delayMs);
    if (delayMs <= TIMER_MS.short && depth <= LONGEST_CHAIN) shortTimers.add(timer);
    else noteIfLong(timer, delayMs);
    return timer;
  });
  wrap(window, 'setInterval', (call, _, [, delay]) => noteIfLong(Number(call()), Number(delay)));
  for (const method of ['clearTimeout', 'clearInterval']) Reflect.set(window, method, endTimer);

  // Results that a press would open in another window are shown in this one. An advert leads to another site.
  wrap(window, 'open', (_, __, [address = '']) => {
    const url = URL.parse(String(address), document.baseURI);
    if (performance.now() - pressedAt > TIMER_MS.long) return null;
    if (address && url?.origin === location.origin) location.assign(url);
    return window;
  });
  const keepInFrame = (form: unknown) => (form as HTMLFormElement).removeAttribute('target');
  wrap(HTMLFormElement.prototype, 'submit', (call, form) => (keepInFrame(form), call()));
  addEventListener('submit', ({ target }) => keepInFrame(target));
  const navigation: unknown = Reflect.get(window, 'navigation');
  if (navigation instanceof EventTarget) navigation.addEventListener('navigate', () => (began = true));
}

export const whenIdle = ([patienceMs, ignored]: [number, string[]]): Promise<FrameState> =>
  window.deeptrawl.idle(patienceMs, ignored);

export const releaseMessages = (): void => window.deeptrawl.release();

/** The page's text, and whether it shows that it is still working. `pattern` has the words for that. */
export function progressOf(pattern: string): { text: string; busy: boolean } {
  const signs = '[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:not([value]),[class*=spinner]';
  const says = new RegExp(pattern, 'u');
  const text = document.body.innerText;
  const isShown = (element: Element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const busy =
    [...document.querySelectorAll(signs)].some(isShown) ||
    text.split('\n').some((line) => line.length < 60 && says.test(line.toLowerCase()));
  return { text, busy };
}
