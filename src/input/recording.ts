import type { Step as ParsedStep } from '@puppeteer/replay';
import { messageOf, UsageError } from '../errors.js';
import { parseJsonFile, readUserFile } from './files.js';

/** The parser's enum of step types becomes its texts, so that naming one does not load the parser. */
type WithPlainType<Each> = Each extends { type: infer Type extends string }
  ? Omit<Each, 'type'> & { type: `${Type}` }
  : never;
export type Step = WithPlainType<ParsedStep>;

/** A recording from Chrome's Recorder panel. */
export interface Recording {
  readonly path: string;
  readonly steps: readonly Step[];
}

/** Checks the file with the Recorder's own parser. */
export async function readRecording(path: string): Promise<Recording> {
  const { parse, parseStep } = await import('@puppeteer/replay');
  const data = parseJsonFile((await readUserFile(path)).text, path) as { steps?: unknown } | null;
  let place = '';
  try {
    // The parser does not say which step it refuses.
    for (const [i, step] of (Array.isArray(data?.steps) ? data.steps : []).entries()) {
      place = `step ${i + 1}: `;
      parseStep(step);
    }
    place = '';
    const { steps, timeout } = parse(data);
    return { path, steps: steps.map((step) => ({ timeout, ...step })) };
  } catch (error) {
    throw new UsageError(
      `${path} is not a recording (${place}${messageOf(error)}). Export it from Chrome's Recorder as JSON.`,
    );
  }
}

export function fromEnvironment(name: string, purpose: string): string {
  const value = process.env[name];
  if (!value) throw new UsageError(`Set ${name} in the environment: ${purpose} needs it.`);
  return value;
}

/** `text` with each `${NAME}` replaced. `seen` is told of the values. */
export const withVariables = (text: string, path = '--steps', seen?: Set<string>): string =>
  text.replace(/\$\{([A-Za-z_]\w*)\}/g, (_, name: string) => {
    const value = fromEnvironment(name, path);
    seen?.add(value);
    return value;
  });
