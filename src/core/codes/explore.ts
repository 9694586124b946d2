import { fatal } from './definition';

/** Editing and new projects. */
export const EXPLORE_CODES = {
  'variant-required': fatal(
    '`cozy8s add` cannot tell which variant of a package to install. Choose one with `--variant`.',
  ),
  'variant-installed': fatal(
    '`cozy8s add` was asked for a variant of a package that is already installed in a different variant.',
  ),
  'not-editable': fatal(
    '`cozy8s add` or `del` cannot edit these files safely, for example because they are encrypted. Nothing was changed.',
  ),
  'write-failed': fatal('A file could not be written. Nothing was changed.'),
  'invalid-library': fatal('`init --library` names a path that does not hold this library.'),
  'file-exists': fatal('`init` would overwrite a file. Nothing was written.'),
};
