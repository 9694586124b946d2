import { fatal } from './definition';

/** Editing and new projects. */
export const EXPLORE_CODES = {
  'variant-required': fatal('`add` cannot tell which variant of a package is meant.'),
  'variant-installed': fatal('`add` is given another variant than the one that is installed.'),
  'not-editable': fatal('`add` or `del` cannot make its change safely in these files. Nothing was changed.'),
  'write-failed': fatal('A file could not be written. Nothing was changed.'),
  'invalid-library': fatal('`init --library` names a path that does not hold this library.'),
  'file-exists': fatal('`init` would overwrite a file. Nothing was written.'),
};
