/** Values that not every language can write directly. */
export class HelmValue {
  /**
   * Helm's `null`, which removes one of a chart's defaults.
   *
   * TypeScript can write `null` itself. Python's `None` is lost on the way into the library, so it uses this.
   */
  public static readonly NULL: string = '${cdk8s-cozystack.null}';

  private constructor() {}
}
