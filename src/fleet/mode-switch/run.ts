import { setTimeout as sleep } from 'node:timers/promises';
import { switchIncomplete, SwitchStep } from './steps';
import { formatDuration } from '../../core/duration';
import { longerPause, RunStepsOptions, SHORTEST_PAUSE, summary } from '../bootstrap/run-steps';

/** Repeats each step until nothing is in its way. Nothing is remembered: a second run finds the steps that are done. */
export async function runSwitch(
  steps: readonly SwitchStep[],
  { timeout, report }: Omit<RunStepsOptions, 'force'>,
): Promise<void> {
  const deadline = Date.now() + timeout;
  for (const [index, { title, attempt }] of steps.entries()) {
    const name = `step ${index + 1} of ${steps.length}`;
    report(`Step ${index + 1} of ${steps.length}: ${title}`);
    for (let pause = SHORTEST_PAUSE, reported = ''; ; pause = longerPause(pause)) {
      const obstacles = await attempt();
      if (obstacles.length === 0) break;
      const waiting = summary(obstacles.map((text) => ({ text })));
      if (Date.now() >= deadline)
        throw switchIncomplete(`${name} is not done after ${formatDuration(timeout)}: ${waiting}`);
      if (waiting !== reported) report(`  waiting: ${waiting}`);
      reported = waiting;
      await sleep(Math.min(pause, deadline - Date.now()));
    }
  }
}
