import { Construct, IConstruct } from 'constructs';
import { AppState } from './private/app-state';
import { nameOf, requirePlain } from './private/props';
import { unique } from '../core/collections';
import { Annotations } from '../cozystack/annotations';

/** Properties of a `Stage`. */
export interface StageProps {
  /**
   * The name of the stage and of its folder. Use lowercase letters, digits and dashes.
   *
   * To add objects to a built-in stage, give its name, such as `extras`.
   */
  readonly name: string;

  /**
   * The stages that Flux applies before this stage. Give each as a construct or by name.
   * @default - `packages`
   */
  readonly after?: Array<Stage | string>;

  /**
   * Whether later stages wait until this stage's objects are healthy.
   * @default false
   */
  readonly wait?: boolean;
}

/**
 * A stage of your own in a `StagedApp`: a folder of objects that Flux applies together, after other stages.
 *
 * The stage holds every object created inside this construct, and any that you pass to `add`.
 */
export class Stage extends Construct {
  /** The name of the stage and of its folder. */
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

  /**
   * Moves the objects inside these constructs to this stage. If a construct nested in them has its own stage, it keeps
   * that stage.
   */
  public add(...constructs: IConstruct[]): void {
    const annotations = () => ({
      [Annotations.stage]: this.name,
      [Annotations.stageAfter]: unique(this.after).sort().join(',') || undefined,
      [Annotations.stageWait]: this.wait ? 'true' : undefined,
    });
    for (const construct of constructs) AppState.of(this).placements.set(construct, annotations);
  }

  /** Makes Flux apply this stage after another stage. */
  public addAfter(stage: Stage | string): void {
    this.after.push(nameOf(stage));
  }
}
