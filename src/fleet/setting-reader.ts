import { Located } from './definition';
import { Layers, readReferenced } from './layers';
import { Diagnostic, Fault } from '../core/diagnostic';
import { isDnsSubdomain } from '../core/names';
import { show } from '../core/sensitive';
import { readText, readYamlMap } from '../core/text-file';
import { Waiver, waiverFault } from '../model/waivers';

/** Collects the faults of a fleet's settings, and reads each file that they name once. */
export class SettingReader {
  public readonly faults: Diagnostic[] = [];

  private readonly maps = new Map<string, Located | undefined>();

  /** Reports a fault at the line of a setting. */
  public refuse(setting: Layers, code: Fault['code'], message: string, next: string): undefined {
    this.faults.push({ code, message, next, ...setting.locate() });
    return undefined;
  }

  /** The text of a setting, provided that it has the right form. */
  public checked(setting: Layers, what: string, holds: (text: string) => boolean, next: string): string | undefined {
    const text = setting.value();
    if (text === undefined || holds(text)) return text;
    return this.refuse(setting, 'invalid-value', `${what} is ${show(text)}`, next);
  }

  /** The name of a Kubernetes object. */
  public objectName(setting: Layers, what: string): string | undefined {
    return this.checked(setting, what, isDnsSubdomain, 'Use lowercase letters, digits, dots and inner dashes.');
  }

  /** Reports the keys that a setting lacks. */
  public require(setting: Layers, subject: string, ...keys: string[]): boolean {
    const missing = keys.filter((key) => !setting.at(key).isSet);
    for (const key of missing) this.refuse(setting, 'missing-value', `${subject} needs ${key}`, 'Set it.');
    return missing.length === 0;
  }

  /** Reasons by diagnostic code. */
  public waivers(setting: Layers): Waiver[] {
    return setting.keys().flatMap((code) => {
      const waiver = { code, reason: setting.at(code).value() as string };
      const fault = waiverFault(waiver);
      return fault ? (this.refuse(setting.at(code), fault.code, fault.message, fault.next) ?? []) : waiver;
    });
  }

  /** The map in the file that a setting names. */
  public mapFile(setting: Layers): Located | undefined {
    const file = setting.reference();
    if (!this.maps.has(file.path)) this.maps.set(file.path, readReferenced(file, readYamlMap, this.faults));
    return this.maps.get(file.path);
  }

  /** The text of the file that a setting names. */
  public textFile(setting: Layers): string | undefined {
    return readReferenced(setting.reference(), readText, this.faults);
  }
}
