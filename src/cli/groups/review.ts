import { diffCommand } from '../commands/diff';
import { DefineCommand } from '../io';

export const REVIEW_COMMANDS: DefineCommand[] = [diffCommand];
