import { Construct } from 'constructs';
import { ManifestObject } from './manifest-object';
import { Fault } from '../../core/diagnostic';
import { differingPaths, formatPath, mapAt, sameJson, unlessEmpty, valueAt } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { describe, idOf, isType, Manifest } from '../../core/manifest';
import { Hook, withRunName } from '../../render/components/hooks';

const MOST_PATHS_SHOWN = 4;

/** What an object needs to know of its component, which is complete only when the app is. */
export interface RenderedObjectContext {
  /** The role of the object's stage. */
  readonly role: string;
  /** Gives a manifest its final namespace and the common labels. */
  finish(manifest: Manifest): Manifest;
  /** Everything whose change makes an upgrade hook run again. */
  revision(): unknown;
}

/** An object that a chart rendered. */
export class RenderedObject extends ManifestObject {
  private readonly run: { manifest: Manifest };

  /** @param again the same object from a second run of Helm, if that run had it */
  constructor(
    scope: Construct,
    public readonly rendered: Hook,
    private readonly again: Manifest | undefined,
    private readonly context: RenderedObjectContext,
  ) {
    const run = { manifest: rendered.manifest };
    super(scope, idOf(run.manifest), run.manifest, () => context.finish(run.manifest));
    this.run = run;
  }

  public override toJson(): Manifest {
    const [manifest, { role, revision }] = [super.toJson(), this.context];
    if (!this.rendered.runs) return manifest;
    return withRunName(manifest, this.rendered.runs === 'once' ? role : [role, manifest, revision()]);
  }

  /** What is wrong with the object once its JSON patches are applied, which may well have mended it. */
  public faults(): Fault[] {
    return [...this.instability(), ...this.exposure(), ...this.expiry()];
  }

  private instability(): Fault[] {
    const { manifest, template } = this.rendered;
    if (sameJson(manifest, this.again)) return [];
    const paths = this.again ? differingPaths(super.toJson(), this.patched(this.again)).map(formatPath) : ['its name'];
    if (paths.length === 0) return [];
    const shown = paths.slice(0, MOST_PATHS_SHOWN).join(', ') + (paths.length > MOST_PATHS_SHOWN ? ' and more' : '');
    return [
      {
        code: 'unstable-output',
        message: `${describe(manifest)} from ${template} changes from one run to the next, in ${shown}`,
        next: 'Give the chart a value in place of the random one or the time, patch the field, or name the object under exclude.',
      },
    ];
  }

  private patched(other: Manifest): Manifest {
    this.run.manifest = other;
    try {
      return super.toJson();
    } finally {
      this.run.manifest = this.rendered.manifest;
    }
  }

  /** Helm creates a Job once for each release. Flux creates it whenever it is missing. */
  private expiry(): Fault[] {
    if (!isType(this.rendered.manifest, Kinds.Job)) return [];
    const job = super.toJson();
    if (typeof valueAt(job, ['spec', 'ttlSecondsAfterFinished']) !== 'number') return [];
    return [
      {
        code: 'expiring-job',
        message: `${describe(job)} is deleted when it has finished, and Flux would then create and run it again`,
        next: "Patch it with JsonPatch.remove('/spec/ttlSecondsAfterFinished'), or waive this finding if the Job may run at any time.",
      },
    ];
  }

  private exposure(): Fault[] {
    if (!isType(this.rendered.manifest, Kinds.Secret)) return [];
    const secret = super.toJson();
    const keys = unlessEmpty(Object.keys({ ...mapAt(secret, ['data']), ...mapAt(secret, ['stringData']) }));
    if (!keys) return [];
    return [
      {
        code: 'rendered-secret',
        message: `${describe(secret)} is written in plain text, with the keys ${keys.join(', ')}`,
        next: 'Point the chart at a Secret that exists already, or list this Secret under exclude and deliver it encrypted.',
      },
    ];
  }
}
