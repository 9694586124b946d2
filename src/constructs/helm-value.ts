/** Special Helm values that Python cannot write directly. */
export class HelmValue {
  /**
   * Helm's `null`, which removes one of a chart's default values.
   *
   * Use this constant in Python, where jsii drops `None`. In TypeScript you can write `null`.
   */
  public static readonly NULL: string = '${cdk8s-cozystack.null}';

  private constructor() {}
}
