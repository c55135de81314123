// Replays a recording in a tab.
import type { StepWithSelectors } from '@puppeteer/replay';
import type { Frame, Locator } from 'playwright';
import { DeeptrawlError, messageOf, RunStopped } from '../../errors.js';
import { type Recording, type Step, withVariables } from '../../input/recording.js';
import type { Effects } from './request-log.js';
import type { Tab } from './tab.js';

/** The Recorder's own default. */
const STEP_MS = 5000;
const POLL_MS = 100;
const BUTTONS = { primary: 'left', auxiliary: 'middle', secondary: 'right', back: 'left', forward: 'left' } as const;

/** Where a recording ends. A later tab that has the session's cookies loads `url`, and repeats only the steps `from` on. */
export interface Landing {
  url: string;
  from: number;
  typedPassword?: boolean;
  /** The addresses of the pages that it showed. */
  readonly shown: Set<string>;
}

export class Replayer {
  constructor(
    private readonly recording: Recording,
    private readonly checkTarget: (url: string) => void,
  ) {}

  /** Replays every step. */
  async run(tab: Tab): Promise<Landing> {
    const landing: Landing = { url: tab.page.url(), from: 0, shown: new Set() };
    let hasPassword = false;
    for (const index of this.recording.steps.keys()) {
      const { exchanges } = await this.play(tab, index);
      const loaded = exchanges.findLast(
        ({ kind, reply }) => kind === 'document' && tab.page.url().startsWith(reply.url),
      );
      const signedIn = hasPassword && exchanges.length > 0;
      // A page that came by POST cannot be loaded by its address, and one that holds the password must not be.
      const isAddressed = !loaded || (loaded.request.method === 'GET' && !(signedIn && loaded === exchanges[0]));
      landing.typedPassword ||= signedIn;
      if (signedIn || (loaded && isAddressed)) landing.from = index + 1;
      if ((signedIn || loaded) && isAddressed) landing.url = tab.page.url();
      landing.shown.add(tab.page.url().replace(/#.*/, ''));
      hasPassword = await tab.page
        .locator('input[type=password]')
        .evaluateAll((boxes: HTMLInputElement[]) => boxes.some(({ value }) => value));
    }
    return landing;
  }

  /** The site may remember some of these steps, such as closing a banner, so one whose element is gone is left out. */
  async resume(tab: Tab, { from }: Landing): Promise<Effects> {
    const all: Effects = { exchanges: [], faults: [] };
    for (let index = from; index < this.recording.steps.length; index++) {
      const { exchanges, faults } = await this.play(tab, index, true);
      all.exchanges.push(...exchanges);
      all.faults.push(...faults);
    }
    return all;
  }

  private async play(tab: Tab, index: number, isOptional = false): Promise<Effects> {
    const { steps, path } = this.recording;
    const step = steps[index] as Step;
    try {
      if (step.type === 'navigate') return await tab.goto(withVariables(step.url));
      const frame = frameOf(tab, step);
      const target = 'selectors' in step && step.type !== 'waitForElement' ? await find(frame, step) : undefined;
      if (target === null && isOptional) return { exchanges: [], faults: [] };
      if (target === null) throw new Error(`no such element is shown on ${frame.url().replace(/[?#].*/, '')}`);
      if (step.type === 'change' && step.value.includes('${')) this.checkTarget(frame.url());
      const effects = await tab.act(() => this.gesture(step, frame, target ?? frame.locator(':root')));
      const lost = effects.faults.find(({ kind }) => kind === 'document');
      if (lost && 'assertedEvents' in step) throw lost.error;
      return effects;
    } catch (error) {
      if (error instanceof RunStopped) throw error;
      const what = 'selectors' in step ? ` ${[step.selectors[0]].flat().join(' ')}` : '';
      throw new DeeptrawlError(
        `Step ${index + 1} of ${path} (${step.type}${what}) failed: ${messageOf(error).split('\n')[0] ?? ''}`,
      );
    }
  }

  private async gesture(step: Step, frame: Frame, target: Locator): Promise<unknown> {
    const timeout = step.timeout ?? STEP_MS;
    switch (step.type) {
      case 'click':
      case 'doubleClick': {
        const how = { timeout, noWaitAfter: true, button: BUTTONS[step.button ?? 'primary'] };
        return target.click({ ...how, clickCount: step.type === 'click' ? 1 : 2 });
      }
      case 'change': {
        const value = withVariables(step.value);
        const isList = await target.evaluate(({ localName }) => localName === 'select');
        return isList ? target.selectOption(value, { timeout }) : target.fill(value, { timeout });
      }
      case 'hover':
        return target.hover({ timeout });
      case 'keyDown':
      case 'keyUp':
        return frame.page().keyboard[step.type === 'keyDown' ? 'down' : 'up'](step.key);
      case 'scroll':
        return target.evaluate((element, to) => element.scrollTo(to), { left: step.x, top: step.y });
      case 'setViewport':
        return frame.page().setViewportSize({ width: step.width, height: step.height });
      case 'waitForExpression':
        return frame.waitForFunction(step.expression, undefined, { timeout });
      case 'waitForElement': {
        const { count = 1, operator = '>=', visible = true } = step;
        const fits = (found: number) =>
          ({ '==': found === count, '>=': found >= count, '<=': found <= count })[operator];
        if (await find(frame, step, (found) => fits(found) === visible)) return;
        throw new Error('the page did not come to that state');
      }
      case 'customStep':
        throw new Error('custom steps belong to the extension that made them. Delete the step.');
      default:
        // Closing the page and throttling the network are no part of the way to a form.
        return;
    }
  }
}

function frameOf({ page }: Tab, step: Step): Frame {
  const { target = 'main', frame: path = [] } = step as Partial<Pick<StepWithSelectors, 'target' | 'frame'>>;
  const top = target === 'main' ? page.mainFrame() : page.frames().find((frame) => frame.url() === target);
  const frame = path.reduce((outer, index) => outer?.childFrames()[index], top);
  if (!frame) throw new Error('its frame or window is not there. Record the steps in one window.');
  return frame;
}

/** The first of a step's selectors that fits. One that finds several elements counts only if none finds just one. */
async function find(
  frame: Frame,
  step: Pick<StepWithSelectors, 'selectors' | 'timeout'>,
  fits = (found: number) => found > 0,
): Promise<Locator | null> {
  const locators = step.selectors.map((parts) => [parts].flat().reduce(locate, frame.locator(':root')).visible());
  const deadline = Date.now() + (step.timeout ?? STEP_MS);
  while (Date.now() < deadline) {
    const counts = await Promise.all(locators.map((locator) => locator.count().catch(() => 0)));
    const best = locators[fits(1) && counts.includes(1) ? counts.indexOf(1) : counts.findIndex(fits)];
    if (best) return best.first();
    await frame.waitForTimeout(POLL_MS);
  }
  return null;
}

function locate(within: Locator, selector: string): Locator {
  const [, kind, rest = selector] = /^(aria|text|xpath|pierce)\/(.*)/s.exec(selector) ?? [];
  if (kind === 'xpath') return within.locator(`xpath=${rest.replace(/^\/html\b/, '.')}`);
  if (kind === 'text') return within.getByText(rest);
  if (kind !== 'aria') return within.locator(`css=${rest}`);
  const [, name = '', role] = /^(.*?)(?:\[role="(\w+)"\])?$/s.exec(rest) ?? [];
  if (role) return within.getByRole(role as never, name ? { name, exact: true } : {});
  const exact = { exact: true };
  const pressable = within.getByRole('button', { name, ...exact }).or(within.getByRole('link', { name, ...exact }));
  return pressable
    .or(within.getByLabel(name, exact))
    .or(within.getByPlaceholder(name, exact))
    .or(within.getByRole('tab', { name, ...exact }));
}
