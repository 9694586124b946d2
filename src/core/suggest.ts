import { distance } from 'fastest-levenshtein';

const MOST_CHOICES_SHOWN = 12;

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
