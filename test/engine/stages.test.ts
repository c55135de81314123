import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { type Job, JobLane, laneOf } from '../../src/engine/stages.js';
import { Frontier } from '../../src/frontier/frontier.js';
import { runTasks } from '../../src/web/crawlee.js';

function stage(count: number, width: number, run: (index: number) => Promise<void>) {
  async function* tasks() {
    for (let index = 0; index < count; index++) yield await Promise.resolve({ run: () => run(index) });
  }
  return laneOf(tasks(), width);
}

test('a stage keeps to its width, and ends before the next begins', async () => {
  const log: string[] = [];
  let [running, most] = [0, 0];
  const work = (name: string) => async () => {
    most = Math.max(most, ++running);
    await setImmediate();
    running--;
    log.push(name);
  };
  async function* job(): Job {
    yield stage(5, 2, work('a'));
    await work('between')();
    yield stage(3, 2, work('b'));
  }
  await runTasks(new JobLane(job()), 8);
  expect(log.join(' ')).toBe('a a a a a between b b b');
  expect(most).toBe(2);
});

test('lanes take turns', async () => {
  const log: string[] = [];
  const frontier = new Frontier();
  for (const name of ['a', 'b']) frontier.add(stage(3, 1, () => Promise.resolve(void log.push(name))));
  await runTasks(frontier, 1);
  expect(log.join('')).toBe('ababab');
});

test("a task's error ends its stage and is thrown in the job", async () => {
  const log: unknown[] = [];
  async function* job(): Job {
    try {
      yield stage(3, 1, (index) => Promise.reject(new Error(`task ${index}`)));
    } catch (error) {
      log.push(await Promise.resolve(error));
    }
    yield stage(1, 1, () => Promise.resolve(void log.push('went on')));
  }
  await runTasks(new JobLane(job()), 2);
  expect(log).toEqual([new Error('task 0'), 'went on']);
});
