import { Construct } from 'constructs';
import { Package, PackageOptions } from '../package';
import { layered } from './layers';
import { Kinds } from '../../core/kinds';
import { manifest, Manifest, Metadata } from '../../core/manifest';
import { overlay } from '../../core/merge';
import { packageManifest } from '../../cozystack/platform/chart-objects';
import { PlatformPlan } from '../../cozystack/platform/plan';

/** A Package that a platform installs: the platform's settings, with the user's laid over them. */
export class PlatformPackage extends Package {
  /** Whether the user holds this construct, so that it must stay even if nothing needs it any more. */
  public isHeld = false;

  constructor(
    scope: Construct,
    name: string,
    private readonly plan: () => PlatformPlan,
  ) {
    super(scope, name, { name });
  }

  /** Emits the Package, unless the platform chart does. Then it is emitted only once the user changes it. */
  public sync(): void {
    if (!this.isCharts()) this._declare();
  }

  /** Takes what `addPackage`, or a Package in a file, says about it. */
  public merge(options: PackageOptions): void {
    const { variant, labels = {}, annotations = {}, removalPolicy, ...settings } = options;
    // Files name the variant as a matter of course. The chart's own choice is no change, and no contested key.
    const isChange = variant !== undefined && variant !== this.plan().packages.get(this.name)?.variant;
    this._configure(isChange ? { ...settings, variant } : settings);
    for (const [key, value] of Object.entries(labels)) this.metadata.addLabel(key, value);
    for (const [key, value] of Object.entries(annotations)) this.metadata.addAnnotation(key, value);
    if (removalPolicy) this.applyRemovalPolicy(removalPolicy);
    if (Object.keys(this._ownSpec()).length > 0) this._declare();
  }

  protected override _declaresAtOnce(): boolean {
    return false;
  }

  protected override _manifest(): Manifest {
    const own = manifest(Kinds.Package, this._metadata(), { spec: this._ownSpec() });
    if (this.isCharts()) return own;
    const { packages, settings } = this.plan();
    const { metadata, spec } = packageManifest(this.name, packages.get(this.name) ?? {}, settings);
    return manifest(Kinds.Package, overlay(metadata, own.metadata) as unknown as Metadata, {
      spec: layered(spec, own.spec),
    });
  }

  private isCharts(): boolean {
    const { mode, bundled } = this.plan();
    return mode === 'managed' && bundled.has(this.name);
  }
}
