// Prints the article in a saved page: node readability.cjs <address> <file>
const { readFileSync } = require("node:fs");
const { JSDOM, VirtualConsole } = require("jsdom");
const { Readability } = require("@mozilla/readability");

const [url, file] = process.argv.slice(2);
const { document } = new JSDOM(readFileSync(file), { url, virtualConsole: new VirtualConsole() }).window;
console.log(new Readability(document).parse()?.textContent ?? "");
