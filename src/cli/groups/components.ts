import { lockCommand } from '../commands/lock';
import { mirrorCommand } from '../commands/mirror';
import { DefineCommand } from '../io';

export const COMPONENTS_COMMANDS: DefineCommand[] = [lockCommand, mirrorCommand];
