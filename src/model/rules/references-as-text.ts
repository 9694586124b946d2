import { Finding } from '../../core/diagnostic';
import { formatPath, Path, visit } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { describe, isType, Manifest } from '../../core/manifest';
import { Cluster } from '../../cozystack/cluster';

/**
 * What a program makes of an object that it puts into a string: JavaScript's text, unless a script compares with that
 * text, and Python's for the classes of cdk8s, jsii and this library.
 */
const OBJECT_AS_TEXT =
  /(?<!(?:==|\bcase)\s*['"`])\[object (?:Object|SecretReference)\](?!['"`]\s*[=!]=)|<(?:cdk8s|jsii|constructs)[\w.+]* object at 0x[0-9a-fA-F]+>/;

/** No key and no value holds a reference, such as `db.passwordOf('app')`, that was turned into text. */
export function* referencesAsText({ declared }: Cluster): Iterable<Finding> {
  for (const object of declared) {
    for (const path of placesWithObjectAsText(object)) {
      yield {
        code: 'reference-as-text',
        object,
        path,
        // The value stays out of the message, because the rest of it may be a credential.
        message: `${describe(object)}: ${formatPath(path)} holds a reference or another object that was turned into text, in place of the value that it stands for`,
        next: "A reference such as passwordOf() has a value only on the cluster. Give it to a container as an environment variable of its own, and use $(NAME) in later variables. For a database's backups, use backUpTo().",
      };
    }
  }
}

function placesWithObjectAsText(object: Manifest): Path[] {
  const paths: Path[] = [];
  const isSecret = isType(object, Kinds.Secret);
  const holdsOne = (text: unknown) => typeof text === 'string' && text.includes('object ') && OBJECT_AS_TEXT.test(text);
  visit(object, (value, path) => {
    const isEncoded = typeof value === 'string' && path[0] === (isSecret ? 'data' : 'binaryData');
    const text = isEncoded ? Buffer.from(value, 'base64').toString() : value;
    if (holdsOne(text) || holdsOne(path[path.length - 1])) paths.push([...path]);
  });
  return paths;
}
