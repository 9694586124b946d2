/** Members that jsii refuses, or that every object has already. */
const REFUSED_MEMBER = /^(?:build|equals|hash[cC]ode|constructor|toString|valueOf|get[A-Z].*)$/;

function words(text: string): string[] {
  const parts = text.match(/[A-Za-z0-9]+/g) ?? [];
  // jsii takes a name in capitals alone for a constant.
  return parts.map((word) => (/[a-z]/.test(word) ? word : word.toLowerCase()));
}

/** Any text as a name that jsii accepts for a type: `kube-ovn` gives `KubeOvn`, and `VPN` gives `Vpn`. */
export function typeName(text: string): string {
  const name = words(text)
    .map((word) => word[0].toUpperCase() + word.slice(1))
    .join('');
  return /^[A-Z]/.test(name) ? name : `Type${name}`;
}

/** Whether jsii accepts a key as the name of a property. */
export function isMemberName(key: string): boolean {
  return /^[a-z][A-Za-z0-9]*$/.test(key) && !REFUSED_MEMBER.test(key);
}

/** Any text as a name that jsii accepts for a property: `cluster_controller` gives `clusterController`. */
export function memberName(key: string): string {
  if (isMemberName(key)) return key;
  const pascal = typeName(/^[^A-Za-z0-9]*[A-Za-z]/.test(key) ? key : `key ${key}`);
  const name = pascal.replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (capitals) => capitals.toLowerCase());
  return isMemberName(name) ? name : `key${pascal}`;
}

/** Takes a name, with a number after it where it is in use. Case does not tell names apart, as in Python's. */
export function claim(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${wanted}${count}`;
  taken.add(name.toLowerCase());
  return name;
}

/** A value as TypeScript source. */
export function literal(value: unknown): string {
  return JSON.stringify(value).replace(/[\u2028\u2029]/g, (separator) => `\\u${separator.charCodeAt(0).toString(16)}`);
}

/** The tags of a doc comment, each with the text that follows it. */
export type DocTags = Partial<Record<'default' | 'deprecated' | 'see', string>>;

/** A doc comment in which the text stays text: it can neither end the comment nor start a tag. */
export function docComment(text: string, tags: DocTags = {}, indent = ''): string {
  const inert = (part: string) => part.replaceAll('*/', '*\\/').replace(/(^|[\s*{])@/g, '$1\\@');
  const lines = inert(text.trim())
    .split(/\r\n|[\n\r\u2028\u2029]/)
    .filter((line, index) => line !== '' || index > 0);
  for (const [tag, rest] of Object.entries(tags)) if (rest !== undefined) lines.push(`@${tag} ${inert(rest)}`);
  if (lines.length <= 1) return lines.map((line) => `${indent}/** ${line} */\n`).join('');
  return `${indent}/**\n${lines.map((line) => `${indent} * ${line}`.trimEnd()).join('\n')}\n${indent} */\n`;
}
