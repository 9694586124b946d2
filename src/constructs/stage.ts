import { Construct, IConstruct } from 'constructs';
import { AppState } from './private/app-state';
import { nameOf, requirePlain } from './private/props';
import { unique } from '../core/collections';
import { Annotations } from '../cozystack/annotations';

/** Properties of a `Stage`. */
export interface StageProps {
  /** The name of its folder: lowercase letters, digits and dashes. The name of a built-in stage adds to that stage. */
  readonly name: string;

  /**
   * The stages that are applied before it, as objects or by name.
   * @default - `packages`
   */
  readonly after?: Array<Stage | string>;

  /**
   * Whether the stages after it wait until its objects are healthy.
   * @default false
   */
  readonly wait?: boolean;
}

/** A stage of your own in a `StagedApp`. It holds every object inside this construct, and any that you add. */
export class Stage extends Construct {
  /** The name of its folder. */
  public readonly name: string;

  private readonly after: string[];
  private readonly wait: boolean;

  constructor(scope: Construct, id: string, props: StageProps) {
    super(scope, id);
    requirePlain(this, props, 'name', 'after', 'wait');
    this.name = props.name;
    this.after = (props.after ?? []).map((stage) => nameOf(stage));
    this.wait = props.wait ?? false;
    this.add(this);
  }

  /** Moves the objects inside these constructs to this stage. A placement further inside wins. */
  public add(...constructs: IConstruct[]): void {
    const annotations = () => ({
      [Annotations.stage]: this.name,
      [Annotations.stageAfter]: unique(this.after).sort().join(',') || undefined,
      [Annotations.stageWait]: this.wait ? 'true' : undefined,
    });
    for (const construct of constructs) AppState.of(this).placements.set(construct, annotations);
  }

  /** Makes this stage follow another. */
  public addAfter(stage: Stage | string): void {
    this.after.push(nameOf(stage));
  }
}
