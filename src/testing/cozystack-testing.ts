import { IConstruct } from 'constructs';
import { DestructiveChangeOptions, SnapshotOptions } from './options';

// eslint-disable-next-line @typescript-eslint/no-require-imports -- an app that only synthesizes is spared the review
const testing = () => require('./index') as typeof import('./index');

/**
 * Snapshots and assertions for tests, in any language. An assertion that fails throws.
 *
 * A subject is an app or any construct in one, or the path of a file or folder that `cozy8s synth` takes.
 */
export class CozystackTesting {
  /** The subject's objects as YAML, by stage, with secrets hidden. */
  public static snapshot(subject: IConstruct | string, options?: SnapshotOptions): Record<string, string> {
    return testing().snapshot(subject, options);
  }

  /** The names of the packages that the cluster installs, in either mode. */
  public static installedPackages(subject: IConstruct | string): string[] {
    return testing().installedPackages(subject);
  }

  /** Asserts that the cluster installs a package, and where a variant is given, in that one. */
  public static assertInstalls(subject: IConstruct | string, name: string, variant?: string): void {
    testing().assertInstalls(subject, name, variant);
  }

  /** Asserts that the cluster does not install a package. A name that nothing knows fails too. */
  public static assertDoesNotInstall(subject: IConstruct | string, name: string): void {
    testing().assertDoesNotInstall(subject, name);
  }

  /** Asserts that the checks find no error and no warning, other than those that are waived. */
  public static assertNoFindings(subject: IConstruct | string): void {
    testing().assertNoFindings(subject);
  }

  /** Asserts that the subject's whole cluster can replace the manifests in a folder or a file, and destroy nothing. */
  public static assertNoDestructiveChange(
    subject: IConstruct | string,
    against: string,
    options?: DestructiveChangeOptions,
  ): void {
    testing().assertNoDestructiveChange(subject, against, options);
  }

  private constructor() {}
}
