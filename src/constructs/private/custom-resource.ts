import { ApiObject, ApiObjectProps } from 'cdk8s';
import { Construct } from 'constructs';
import { validateWithApp } from './validation';

/** What a generated class knows of its kind. */
interface KindFacts {
  readonly namespaced: boolean;
  /** The only namespace in which the kind's operator reads objects. */
  readonly namespace?: string;
}

/** The base of the classes in `imports/`. Unlike those of `cdk8s import`, it keeps an unknown key, for the checks to report. */
export abstract class CustomResource extends ApiObject {
  private readonly takesNoNamespace: boolean;

  protected constructor(scope: Construct, id: string, props: ApiObjectProps, facts: KindFacts) {
    const metadata = { ...props.metadata, namespace: props.metadata?.namespace ?? facts.namespace };
    super(scope, id, { ...props, metadata });
    this.takesNoNamespace = !facts.namespaced && metadata.namespace === undefined;
    validateWithApp(this);
  }

  /** The object's manifest. */
  public override toJson(): any {
    const manifest = super.toJson();
    // cdk8s gives every object the chart's namespace.
    if (this.takesNoNamespace) delete manifest.metadata.namespace;
    return manifest;
  }
}
