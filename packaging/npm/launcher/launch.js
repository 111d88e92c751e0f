#!/usr/bin/env node
// Starts the binary from this platform's package. Only a person comes this way: `install`
// gives the hosts a copy of the binary itself.
'use strict';
const { spawn } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { constants } = require('node:os');
const { dirname, join } = require('node:path');
const { version } = require('./package.json');

function fail(cause, hint) {
  console.error(`session-health: ${cause}\nhint: ${hint}`);
  process.exit(1);
}

function findBinary() {
  const platform = `session-health-${process.platform}-${process.arch}`;
  const hint = `install ${platform} ${version} together with session-health, and without --omit=optional`;
  let manifest;
  try {
    manifest = require.resolve(`${platform}/package.json`);
  } catch {
    if (!/-(linux|darwin|win32)-(x64|arm64)$/.test(platform)) {
      fail(`there is no package for ${process.platform} on ${process.arch}`, 'build it from a clone, with `go install ./cmd/session-health`');
    }
    fail(`the package ${platform}, which holds the binary, is not installed`, hint);
  }
  const found = JSON.parse(readFileSync(manifest, 'utf8')).version;
  if (found !== version) fail(`the package ${platform} is at ${found}, and session-health at ${version}`, hint);
  return join(dirname(manifest), 'bin', process.platform === 'win32' ? 'session-health.exe' : 'session-health');
}

const binary = findBinary();
const child = spawn(binary, process.argv.slice(2), { stdio: 'inherit' });
child.on('error', (err) => fail(`cannot start ${binary}: ${err.code}`, 'install it again, on a disk from which programs may run'));

// This process stays until the binary has tidied up. On Windows the console has already told
// the binary, and a signal from here would end it at once.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => process.platform === 'win32' || child.kill(signal));
}

child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
