import { fatal, warning } from './definition';

/** Review. */
export const REVIEW_CODES = {
  'unreadable-revision': fatal(
    'Git does not know the revision given with `--base`, or cannot read the files at that revision.',
  ),
  'unused-acceptance': warning('An identifier given with `--accept` matches no destructive change.'),
  'not-compared': warning(
    "Some objects were not compared, because the cluster's dump holds no objects of their kinds.",
  ),
};
