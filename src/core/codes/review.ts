import { fatal, warning } from './definition';

/** Review. */
export const REVIEW_CODES = {
  'unreadable-revision': fatal('Git does not know the ref of `--base`, or cannot give the files that it had.'),
  'unused-acceptance': warning('No destructive change has an identifier that was accepted.'),
  'not-compared': warning('A dump of a cluster cannot tell of some objects, so they are not compared.'),
};
