// @ts-check
// The log that all three reporters write, beside this file. `../log.rs` reads it.

const fs = require("node:fs");
const path = require("node:path");
const util = require("node:util");

const LONGEST_OUTPUT = 8000;

/**
 * @typedef {"passed" | "failed" | "skipped" | "import" | "fixture" | "stray" | "flaky"
 *   | "timed-out" | "unfinished"} Outcome
 */

/**
 * Writes at once, so that a crash loses nothing.
 * @param {"started" | "test" | "suite" | "ended"} event
 * @param {string} file
 * @param {{titles: string[], outcome: Outcome, errors: unknown[]}} [entry]
 * @returns {void}
 */
function log(event, file, entry) {
  const output = entry?.errors.map(describe).join("\n").slice(0, LONGEST_OUTPUT);
  const line = JSON.stringify(
    { event, file: fs.realpathSync(file), titles: entry?.titles, outcome: entry?.outcome, output },
    // Half of a surrogate pair is not UTF-8.
    (_, value) => (typeof value === "string" ? Buffer.from(value).toString() : value),
  );
  fs.appendFileSync(path.join(__dirname, "log.jsonl"), `${line}\n`);
}

/**
 * Anything can be thrown, and an error from a sandbox is no instance of `Error`.
 * @param {unknown} thrown
 * @returns {string}
 */
function describe(thrown) {
  const { message, stack } = Object(thrown);
  if (typeof message !== "string") {
    return typeof thrown === "string" ? thrown : util.inspect(thrown);
  }
  return typeof stack === "string" && stack.includes(message)
    ? stack
    : `${message}\n${stack ?? ""}`;
}

module.exports = { log, describe };
