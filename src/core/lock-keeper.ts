import { MessageChannel, MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import type * as Lockfile from 'proper-lockfile';

/** How long after its last refresh a lock counts as that of a killed run, in milliseconds. */
const STALE_AFTER = 5_000;
const LONGEST_ANSWER = 60_000;

/** What the keeper can do with a lock. */
export type LockAction = 'take' | 'confirm' | 'release';

/** Why an action failed. `code` is `ELOCKED` where another run has the lock. */
export interface LockFailure {
  readonly code?: string;
  readonly message: string;
}

interface Channel {
  readonly port: MessagePort;
  /** Set to 1 once the port has the answer. */
  readonly answered: Int32Array;
}

let channel: Channel | undefined;

/**
 * Has the keeper thread act on a lock, and waits for its answer.
 *
 * proper-lockfile keeps a lock alive from a timer. On the main thread, a long synchronous write would stop that timer
 * and lose the lock, and the library's signal handlers would become part of the user's program.
 */
export function askLockKeeper(action: LockAction, place: string): LockFailure | undefined {
  const { port, answered } = (channel ??= startKeeper());
  Atomics.store(answered, 0, 0);
  port.postMessage({ action, place });
  while (Atomics.load(answered, 0) === 0) {
    if (Atomics.wait(answered, 0, 0, LONGEST_ANSWER) !== 'timed-out' || Atomics.load(answered, 0) !== 0) continue;
    channel = undefined;
    return { message: 'the background thread that holds the write lock does not answer' };
  }
  return receiveMessageOnPort(port)?.message;
}

function startKeeper(): Channel {
  const { port1, port2 } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(4));
  const program = `const { workerData: data } = require('node:worker_threads');
    (${keepLocks})(require(data.library), data, ${STALE_AFTER});`;
  const workerData = { library: require.resolve('proper-lockfile'), port: port2, answered };
  // Without the flags and the environment, the thread does not load the user's preloads, such as ts-node.
  new Worker(program, { eval: true, workerData, transferList: [port2], execArgv: [], env: {} }).unref();
  return { port: port1, answered };
}

/* istanbul ignore next -- It runs in the thread from its source text, so it can use nothing but its arguments. */
function keepLocks(library: typeof Lockfile, { port, answered }: Channel, stale: number): void {
  const held = new Map<string, () => void>();
  const lock = (place: string) => {
    const onCompromised = () => held.delete(place);
    return library.lockSync(place, { lockfilePath: place, realpath: false, stale, update: 1000, onCompromised });
  };
  const act = (action: LockAction, place: string) => {
    if (action === 'take') {
      // Two runs that find the same stale lock would both take it over, unless they take turns.
      const endTurn = lock(`${place}-turn`);
      try {
        held.set(place, lock(place));
      } finally {
        endTurn();
      }
    } else if (action === 'release') {
      held.get(place)?.();
      held.delete(place);
    } else if (!held.has(place)) {
      throw Object.assign(new Error('the write lock is no longer held'), { code: 'ELOCKED' });
    }
  };
  // After the process was suspended, the timer lets the library's overdue refresh find out first whose lock it is.
  port.on('message', ({ action, place }) =>
    setTimeout(() => {
      try {
        act(action, place);
        port.postMessage(undefined);
      } catch (error) {
        const { code, message } = error as LockFailure;
        port.postMessage({ code, message });
      }
      Atomics.store(answered, 0, 1);
      Atomics.notify(answered, 0);
    }),
  );
}

/** Starts the keeper thread ahead of a write, so that it boots while this thread still works out what to write. */
export function startLockKeeperEarly(): void {
  channel ??= startKeeper();
}
