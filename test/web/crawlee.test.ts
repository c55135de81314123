import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import type { Lane } from '../../src/frontier/work.js';
import { runTasks } from '../../src/web/crawlee.js';

/** A lane that takes its time to answer, so that tasks end while it is being asked. */
function laneOf(work: (() => Promise<void>)[]): Lane {
  let asked = false;
  return {
    async next() {
      if (asked) throw new Error('Asked twice at once.');
      asked = true;
      const run = work.shift();
      await setImmediate();
      asked = false;
      return run && { url: 'http://site.test/', run };
    },
  };
}

it('runs the tasks that tasks add, so many at a time', async () => {
  let [running, most, done] = [0, 0, 0];
  const work: (() => Promise<void>)[] = [];
  const branch = (depth: number) => async () => {
    most = Math.max(most, ++running);
    for (let turns = 0; turns < depth * 5; turns++) await setImmediate();
    if (depth < 6) work.push(branch(depth + 1), branch(depth + 1));
    running--;
    done++;
  };
  work.push(branch(0));
  await runTasks(laneOf(work), 3);
  expect({ done, most }).toEqual({ done: 127, most: 3 });
});

it('starts nothing after an error, and throws it once the running tasks have ended', async () => {
  const log: string[] = [];
  const slow = async () => {
    for (let turns = 0; turns < 50; turns++) await setImmediate();
    log.push('slow');
  };
  const late = () => Promise.resolve(void log.push('late'));
  await expect(runTasks(laneOf([slow, () => Promise.reject(new Error('broke')), late]), 2)).rejects.toThrow('broke');
  expect(log).toEqual(['slow']);
});

it('throws the lane’s own error', async () => {
  await expect(runTasks({ next: () => Promise.reject(new Error('no store')) }, 2)).rejects.toThrow('no store');
});

it('runs side by side, and leaves the process’s signals alone', async () => {
  const before = process.listenerCount('SIGINT');
  const during: number[] = [];
  const task = () => Promise.resolve(void during.push(process.listenerCount('SIGINT')));
  await Promise.all([runTasks(laneOf([task]), 1), runTasks(laneOf([task]), 1), runTasks(laneOf([]), 1)]);
  expect(during).toEqual([before, before]);
});
