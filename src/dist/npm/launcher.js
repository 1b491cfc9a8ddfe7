#!/usr/bin/env node
// Runs the launcher in the package that npm chose for this platform.
'use strict';

const { spawn } = require('node:child_process');
const { constants } = require('node:os');
const { dirname, join } = require('node:path');
const { name, optionalDependencies } = require('./package.json');

function fail(message) {
  console.error(`${name}: ${message}`);
  process.exit(1);
}

function findLauncher() {
  const os = { darwin: 'macos', win32: 'windows' }[process.platform] ?? process.platform;
  // Windows on ARM runs x64 programs.
  const wanted = `${name}-${os}-${os === 'windows' ? 'x64' : process.arch}`;
  if (!(wanted in optionalDependencies)) {
    fail(`There is no package for ${os} on ${process.arch}. Run the JAR with Java 17 or newer.`);
  }
  try {
    return join(dirname(require.resolve(`${wanted}/package.json`)), 'bin', name);
  } catch {
    const libc = os === 'linux' ? ' It needs glibc, so on Alpine run the JAR with Java 17 or newer.' : '';
    return fail(`The package ${wanted} is missing. Install again without --omit=optional.${libc}`);
  }
}

function start(launcher, args) {
  if (process.platform !== 'win32') {
    // Through the shell, because a package manager may have dropped the execute bit.
    return spawn('/bin/sh', [launcher, ...args], { stdio: 'inherit' });
  }
  const quote = (word) => `"${word.replaceAll('"', '""').replace(/\\+$/, '$&$&')}"`;
  return spawn([`${launcher}.cmd`, ...args].map(quote).join(' '), { stdio: 'inherit', shell: true });
}

const server = start(findLauncher(), process.argv.slice(2));
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) {
  process.on(signal, () => server.kill(signal));
}
server.on('error', (error) => fail(error.message));
server.on('exit', (status, signal) => process.exit(status ?? 128 + constants.signals[signal]));
