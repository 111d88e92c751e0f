// What must hold before any real client is started.
import { networkInterfaces, userInfo } from 'node:os';
import { basename } from 'node:path';

export function fail(message) {
  console.error(`${basename(process.argv[1], '.mjs')}: ${message}`);
  process.exit(2);
}

export function requireIsolation(home) {
  if (Object.values(networkInterfaces()).flat().some((i) => !i.internal)) fail('network is not isolated; use isolate.sh');
  if (home === userInfo().homedir) fail('home-dir must be a throw-away directory');
}
