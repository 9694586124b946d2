import { fatal, warning } from './definition';

/** Review. */
export const REVIEW_CODES = {
  'unreadable-revision': fatal(
    'Git does not know the revision given with `--base`, or cannot read the files at that revision.',
  ),
  'unused-acceptance': warning('An identifier given with `--accept` matches no destructive change.'),
  'not-compared': warning(
    "Part of a diff was not compared: a cluster's dump holds no objects of some kinds, or a cluster was removed from the fleet.",
  ),
};
