import fs from 'node:fs';
import * as path from 'node:path';
import { WriteLock } from './write-lock';

const NEXT = '.cozy8s-next';
const PREVIOUS = '.cozy8s-previous';

type Move = readonly [from: string, to: string];

/**
 * Gives a folder new contents that were built aside, so that a failure leaves the old ones whole.
 *
 * A folder that cannot be renamed, such as a mount point or a Git checkout, is exchanged entry by entry.
 */
export class FolderExchange {
  /** Creates the folder, brings back what a killed run had moved aside, and keeps other runs out during the work. */
  public static open(root: string, work: (exchange: FolderExchange) => void): void {
    fs.mkdirSync(path.dirname(root), { recursive: true });
    // The outer lock covers the moment in which the folder is away. The inner one covers runs that cannot write to the
    // parent folder, or that see another parent, as two containers with one volume do.
    const [outer, inner] = [WriteLock.beside(root), WriteLock.inside(root)];
    outer.holdSync(() => {
      putBack(siblingPath(root, PREVIOUS), root);
      fs.mkdirSync(root, { recursive: true });
      fs.accessSync(root, fs.constants.W_OK);
      inner.holdSync(() => work(new FolderExchange(root, [outer, inner])));
    });
  }

  /** Whether the folder is replaced as one, with all that is in it. */
  public readonly isWhole: boolean;

  /** Where the new contents are built. After a kill it holds what that run had not yet moved into place. */
  public readonly next: string;

  private readonly previous: string;

  private constructor(
    public readonly root: string,
    private readonly locks: readonly WriteLock[],
  ) {
    const inside = path.join(root, PREVIOUS);
    for (const entry of fs.existsSync(inside) ? fs.readdirSync(inside) : [])
      putBack(path.join(inside, entry), path.join(root, entry));
    remove(inside);

    this.isWhole = canRename(root);
    [this.next, this.previous] = [NEXT, PREVIOUS].map((name) =>
      this.isWhole ? siblingPath(root, name) : path.join(root, name),
    );
  }

  /**
   * @param build fills an empty folder
   * @param entries the names in the folder that come, change or go, in the order in which they are to
   */
  public replace(build: (next: string) => void, entries: readonly string[]): void {
    const { root, next, previous } = this;
    this.confirmLocks();
    this.clearUp();
    try {
      fs.mkdirSync(next);
      fs.chmodSync(next, fs.statSync(root).mode);
      build(next);
    } catch (error) {
      this.confirmLocks();
      this.clearUp();
      throw error;
    }
    this.confirmLocks();
    try {
      if (!this.isWhole) fs.mkdirSync(previous);
      const movesOf = (entry: string): Move[] => [
        [path.join(root, entry), path.join(previous, entry)],
        [path.join(next, entry), path.join(root, entry)],
      ];
      // The last move ends the exchange: a kill while the old files are deleted must not bring any of them back.
      moveAll(
        this.isWhole
          ? [...movesOf(''), [previous, next]]
          : [...entries.flatMap(movesOf), [previous, path.join(next, PREVIOUS)]],
      );
    } finally {
      this.clearUp();
    }
  }

  /** Removes what is left of an exchange. */
  public clearUp(): void {
    remove(this.next);
    if (fs.existsSync(this.previous) && fs.readdirSync(this.previous).length === 0) fs.rmdirSync(this.previous);
  }

  /** Once a lock is lost, `next` belongs to the run that took it. */
  private confirmLocks(): void {
    for (const lock of this.locks) lock.confirm();
  }
}

/** Makes all the moves whose source exists, or none. */
function moveAll(moves: readonly Move[]): void {
  const made: Move[] = [];
  try {
    for (const [from, to] of moves) {
      if (!fs.existsSync(from)) continue;
      fs.renameSync(from, to);
      made.push([from, to]);
    }
  } catch (error) {
    for (const [from, to] of made.reverse()) fs.renameSync(to, from);
    throw error;
  }
}

function canRename(root: string): boolean {
  const holdsWorkingDirectory = `${process.cwd()}${path.sep}`.startsWith(`${root}${path.sep}`);
  if (path.dirname(root) === root || holdsWorkingDirectory || fs.existsSync(path.join(root, '.git'))) return false;
  const [outside, inside] = [siblingPath(root, NEXT), path.join(root, NEXT)];
  // Only a run that could not rename the folder leaves this one.
  if (fs.existsSync(inside)) return false;
  try {
    // Only a rename across the boundary shows a bind mount, which shares its parent's device number.
    remove(outside);
    fs.mkdirSync(outside);
    fs.renameSync(outside, inside);
    return true;
  } catch {
    return false;
  } finally {
    for (const probe of [outside, inside]) remove(probe);
  }
}

function siblingPath(root: string, suffix: string): string {
  return path.join(path.dirname(root), `.${path.basename(root)}${suffix}`);
}

/** Undoes a move aside where nothing has taken its place. */
function putBack(aside: string, place: string): void {
  if (fs.existsSync(aside) && !fs.existsSync(place)) fs.renameSync(aside, place);
  remove(aside);
}

function remove(target: string): void {
  if (fs.existsSync(target)) fs.rmSync(target, { recursive: true, force: true });
}
