import { IConstruct } from 'constructs';
import { DestructiveChangeOptions, SnapshotOptions } from './options';

// eslint-disable-next-line @typescript-eslint/no-require-imports -- an app that only synthesizes is spared the review
const testing = () => require('./index') as typeof import('./index');

/**
 * Snapshots and assertions for tests of your cluster's definition, in TypeScript or Python. A failed assertion throws.
 *
 * `subject` is an app, any construct in an app, or the path of a file or folder that `cozy8s synth` accepts.
 */
export class CozystackTesting {
  /** Returns the YAML of the objects in `subject`, keyed by stage name, with secret values hidden. */
  public static snapshot(subject: IConstruct | string, options?: SnapshotOptions): Record<string, string> {
    return testing().snapshot(subject, options);
  }

  /** The names of the packages that the cluster installs, in expanded or managed mode. */
  public static installedPackages(subject: IConstruct | string): string[] {
    return testing().installedPackages(subject);
  }

  /** Asserts that the cluster installs a package. If `variant` is given, the package must have that variant. */
  public static assertInstalls(subject: IConstruct | string, name: string, variant?: string): void {
    testing().assertInstalls(subject, name, variant);
  }

  /**
   * Asserts that the cluster does not install a package. An unknown package name also fails: it is probably misspelt.
   */
  public static assertDoesNotInstall(subject: IConstruct | string, name: string): void {
    testing().assertDoesNotInstall(subject, name);
  }

  /** Asserts that the checks find no error and no warning, other than those that are waived. */
  public static assertNoFindings(subject: IConstruct | string): void {
    testing().assertNoFindings(subject);
  }

  /**
   * Asserts that the change from the manifests at the path `against` to the subject's whole cluster is not destructive.
   */
  public static assertNoDestructiveChange(
    subject: IConstruct | string,
    against: string,
    options?: DestructiveChangeOptions,
  ): void {
    testing().assertNoDestructiveChange(subject, against, options);
  }

  private constructor() {}
}
