#!/usr/bin/env node
// Starts the program that npm installed for this system. It inherits the streams, so no message
// passes through Node.
"use strict";
const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { name, optionalDependencies } = require("./package.json");

const system = `${{ win32: "windows", darwin: "macos" }[process.platform] ?? process.platform}-${process.arch}`;
// Windows on Arm emulates x64.
const wanted = `${name}-${system.replace("windows-arm64", "windows-x64")}`;

function fail(problem) {
  console.error(`${name}: ${problem}`);
  process.exit(1);
}

function locate() {
  if (!(wanted in optionalDependencies)) fail(`there is no build for ${system}; build it from source`);
  try {
    return require.resolve(`${wanted}/godot-mcp${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail(`${wanted} is not installed; install again, without --omit=optional`);
  }
}

const server = spawn(locate(), process.argv.slice(2), { stdio: "inherit" });
server.on("error", (error) => fail(error.message));
server.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => server.kill(signal));
