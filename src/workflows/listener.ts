import { Diagnostic } from '../core/diagnostic';

/** Callbacks through which a workflow reports while it runs. Their text can hold users' names and values, unescaped. */
export interface Listener {
  /** Receives the findings that do not stop the workflow, as soon as they are known. */
  readonly onDiagnostics?: (diagnostics: readonly Diagnostic[]) => void;
  /** Receives a line for each step that is done. */
  readonly onProgress?: (line: string) => void;
  /** Receives what is going on now, such as `Rendering 3 of 40 releases`. Each text replaces the last; `''` ends them. */
  readonly onStatus?: (text: string) => void;
}

/** A listener of a workflow that asks before it does something that is hard to undo. */
export interface ConfirmingListener extends Listener {
  /** Answers whether to go on. Without this callback, the workflow goes on. */
  readonly confirm?: () => Promise<boolean>;
}
