// npm runs this to install Pleat from git or from a folder, which needs a build. It also runs it after each
// `npm ci` or `npm install` in a checkout, which should stay quick.
import { realpathSync } from 'node:fs';
import { sep } from 'node:path';

const { INIT_CWD = '.', npm_config_global: isGlobal } = process.env;
const isInCheckout = (realpathSync(INIT_CWD) + sep).startsWith(realpathSync('.') + sep);

if (isGlobal === 'true' || !isInCheckout) await import('./ready.js');
