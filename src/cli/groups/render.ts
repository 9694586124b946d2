import { imagesCommand } from '../commands/images';
import { renderCommand } from '../commands/render';
import { DefineCommand } from '../io';

export const RENDER_COMMANDS: DefineCommand[] = [renderCommand, imagesCommand];
