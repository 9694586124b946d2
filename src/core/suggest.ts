import { distance } from 'fastest-levenshtein';
import { memoize, sortedBy, unique } from './collections';

const MOST_CHOICES_SHOWN = 12;

/** Up to this many known names are all compared with a misspelt one. */
const MOST_COMPARED = 200;

/** Of more names than that, this many around the misspelt one are compared, in each of two orders. */
const NEIGHBOURS = 16;

type Names = readonly string[] | ReadonlySet<string> | ReadonlyMap<string, unknown>;

/**
 * The known names that are worth comparing with a misspelt one. Use it where an input can bring thousands of known
 * names and thousands of misspelt ones, so that not every pair is compared. A slip leaves the start or the end of a name
 * intact, so these are the names that sort next to it, read forwards or backwards.
 * @param known is indexed once, so pass the same collection each time, and never change it. A map stands for its keys.
 */
export function shortlist(name: string, known: Names): readonly string[] {
  return indexOf(known)(name);
}

const indexOf = memoize((known: Names): ((name: string) => readonly string[]) => {
  const names = 'has' in known ? [...known.keys()] : known;
  if (names.length <= MOST_COMPARED) return () => names;
  const forwards = (name: string) => name.toLowerCase();
  const backwards = (name: string) => [...name.toLowerCase()].reverse().join('');
  const searches = [forwards, backwards].map((keyOf) => neighbourSearch(names, keyOf));
  return (name) => unique(searches[0](name).concat(searches[1](name)));
});

function neighbourSearch(names: readonly string[], keyOf: (name: string) => string): (name: string) => string[] {
  const sorted = sortedBy(names, keyOf);
  const keys = sorted.map(keyOf);
  return (name) => {
    const key = keyOf(name);
    let [low, high] = [0, keys.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (keys[middle] < key) low = middle + 1;
      else high = middle;
    }
    const start = Math.max(0, Math.min(low - NEIGHBOURS / 2, keys.length - NEIGHBOURS));
    return sorted.slice(start, start + NEIGHBOURS);
  };
}

/** The known name that a misspelt one most likely means. */
export function nearest(name: string, known: Iterable<string>): string | undefined {
  const typed = name.toLowerCase();
  let best: { candidate: string; score: number } | undefined;
  for (const candidate of known) {
    const wanted = candidate.toLowerCase();
    // A shared `cozystack.` says nothing about likeness, so only the last segment sets the tolerance.
    const tolerance = Math.max(1, Math.floor((wanted.length - wanted.lastIndexOf('.')) / 3));
    const edits = distance(typed, wanted);
    const shorter = Math.min(typed.length, wanted.length);
    const isPart = shorter >= 4 && (wanted.startsWith(typed) || typed.startsWith(wanted));
    const isSwap = edits === 2 && [...typed].sort().join() === [...wanted].sort().join();
    const score = wanted.endsWith(`.${typed}`) ? 0.5 : edits <= tolerance || isPart || isSwap ? edits : undefined;
    if (score !== undefined && (!best || score < best.score)) best = { candidate, score };
  }
  return best?.candidate;
}

/** The known name that differs from this one by two letters at most. It is for names that may well be right. */
export function slipOf(name: string, known: Iterable<string>): string | undefined {
  const close = [...known].filter((each) => distance(name.toLowerCase(), each.toLowerCase()) <= 2);
  return nearest(name, close);
}

/** A next step for an unknown name: the likely spelling, and the choices where they are few. */
export function didYouMean(name: string, known: Iterable<string>, otherwise = 'Remove it.'): string {
  const choices = [...known];
  const guess = nearest(name, choices);
  const few = choices.length > 0 && choices.length <= MOST_CHOICES_SHOWN;
  const sentences = [
    guess && `Did you mean ${guess}?`,
    few && choices.join() !== guess && `Known: ${choices.join(', ')}.`,
  ];
  return sentences.filter(Boolean).join(' ') || otherwise;
}
