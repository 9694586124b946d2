import { importCommand } from '../commands/import';
import { DefineCommand } from '../io';

export const CATALOGS_COMMANDS: DefineCommand[] = [importCommand];
