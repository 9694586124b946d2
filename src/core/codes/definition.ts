/** An error stops the synthesis; a warning does not. */
export type Severity = 'error' | 'warning';

/** What a diagnostic code stands for. */
export interface CodeDefinition {
  readonly severity: Severity;
  /** False where no sound output could follow, so that a waiver makes no sense. */
  readonly waivable: boolean;
  /** One sentence for the reference page. */
  readonly meaning: string;
}

/** An error that cannot be waived. */
export const fatal = (meaning: string): CodeDefinition => ({ severity: 'error', waivable: false, meaning });

/** An error that a waiver can accept. */
export const error = (meaning: string): CodeDefinition => ({ severity: 'error', waivable: true, meaning });

/** A warning. */
export const warning = (meaning: string): CodeDefinition => ({ severity: 'warning', waivable: true, meaning });
