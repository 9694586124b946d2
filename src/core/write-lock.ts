import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import * as path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { sortedBy } from './collections';
import { DiagnosticError } from './diagnostic';
import { askLockKeeper } from './lock-keeper';

/** The name of the lock inside a folder. A lock is an empty folder, so Git never commits one. */
export const LOCK_NAME = '.cozy8s-lock';

const LONGEST_WAIT = 30_000;
const PAUSE = 100;
/** Where a lock cannot be made for one of these reasons, nothing else can be written, and the write will say why. */
const NOT_WRITABLE = ['EACCES', 'EPERM', 'EROFS', 'ENOENT', 'ENOTDIR'];

/** Lets one run at a time write a file or a folder. Others wait for 30 seconds, and then refuse with `locked`. */
export class WriteLock {
  /** The lock of a file, or of a folder's name. It lies in the parent folder, where it outlasts a rename. */
  public static beside(target: string): WriteLock {
    const real = existsSync(target) ? realpathSync(target) : path.resolve(target);
    return new WriteLock(target, path.join(path.dirname(real), `.${path.basename(real)}${LOCK_NAME}`));
  }

  /** The lock of an existing folder's contents. It also holds where the folder is a mount point. */
  public static inside(folder: string): WriteLock {
    return new WriteLock(folder, path.resolve(folder, LOCK_NAME));
  }

  /** Runs work under the locks of several files. Every run takes them in one order, so that none waits for ever. */
  public static holdFiles<T>(files: readonly string[], work: () => T): T {
    const locks = new Map(files.map(WriteLock.beside).map((lock) => [lock.place, lock]));
    const ordered = sortedBy(locks.values(), ({ place }) => place);
    return ordered.reduce((inner, lock) => () => lock.holdSync(inner), work)();
  }

  /** Creates a folder, and runs work under the lock inside it. */
  public static holdFolder<T>(folder: string, work: () => T): T {
    try {
      mkdirSync(folder, { recursive: true });
    } catch {
      // The work fails for the same reason, and says so in its own words.
    }
    return WriteLock.inside(folder).holdSync(work);
  }

  private isTaken = false;

  private constructor(
    private readonly target: string,
    private readonly place: string,
  ) {}

  /** Runs synchronous work under the lock. */
  public holdSync<T>(work: () => T): T {
    for (const pause of this.attempts()) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    try {
      return work();
    } finally {
      this.release();
    }
  }

  /** Runs asynchronous work under the lock. */
  public async hold<T>(work: () => Promise<T>): Promise<T> {
    for (const pause of this.attempts()) await setTimeout(pause);
    try {
      return await work();
    } finally {
      this.release();
    }
  }

  /** Throws where another run has taken the lock over, as it does while this process is suspended. */
  public confirm(): void {
    if (this.isTaken && askLockKeeper('confirm', this.place))
      throw this.refusal('another run wrote to this path while this run was suspended');
  }

  /** Tries until the lock is taken. It yields the pause before each further try. */
  private *attempts(): Iterable<number> {
    for (const deadline = Date.now() + LONGEST_WAIT; Date.now() < deadline; yield PAUSE) {
      const failure = askLockKeeper('take', this.place);
      this.isTaken = !failure;
      if (!failure || NOT_WRITABLE.includes(failure.code ?? '')) return;
      if (failure.code === 'ELOCKED') continue;
      const next = 'Nothing was changed. Remove the cause and run again.';
      throw new DiagnosticError({ code: 'output-failed', file: this.target, message: failure.message, next });
    }
    throw this.refusal(`another run is still writing to this path after ${LONGEST_WAIT / 1000} seconds`);
  }

  private release(): void {
    // A lock that cannot be removed goes stale by itself.
    if (this.isTaken) askLockKeeper('release', this.place);
    this.isTaken = false;
  }

  private refusal(message: string): DiagnosticError {
    const next = 'Run the command again when the other run has ended.';
    return new DiagnosticError({ code: 'locked', file: this.target, message, next });
  }
}
