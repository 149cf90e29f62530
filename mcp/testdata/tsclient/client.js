// Drives `itda mcp` with the official TypeScript client, against the sandbox site.
// Usage: node client.js <path of itda>, with the site installed in ITDA_HOME.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

async function connect(...flags) {
  const client = new Client({ name: "tsclient", version: "1" }, { capabilities: { elicitation: {} } });
  // The client reports here any line of stdout that is not protocol.
  client.onerror = (error) => {
    console.error(error);
    process.exitCode = 1;
  };
  await client.connect(new StdioClientTransport({ command: process.argv[2], args: ["mcp", ...flags], env: process.env }));
  return client;
}

async function call(client, name, args, status, options) {
  const result = await client.callTool({ name, arguments: args }, undefined, options);
  const { text } = result.content[0];
  assert.deepEqual(JSON.parse(text.slice(text.indexOf("\n"))), result.structuredContent);
  assert.equal(result.structuredContent.status, status, text);
  assert.equal(result.isError ?? false, status !== "ok");
  return { ...result.structuredContent, content: result.content };
}

const direct = await connect("--approve-in-client");
assert.match(direct.getInstructions(), /untrusted/);
const { tools } = await direct.listTools();
assert.equal(tools.find((tool) => tool.name === "sandbox_list_notices").annotations.readOnlyHint, true);

const first = await call(direct, "sandbox_list_notices", {}, "ok");
const rest = await call(direct, "sandbox_list_notices", { next: first.meta.next }, "ok");
assert.equal(first.data.items.length + rest.data.items.length, first.meta.total);

let progressed = false;
const file = await call(direct, "sandbox_get_attachment", { file_id: 1 }, "ok", { onprogress: () => (progressed = true) });
assert.equal(file.content[1].type, "resource_link");
assert.ok(progressed);

for (const [answer, status] of [
  [{ action: "decline" }, "approval_rejected"],
  [{ action: "accept", content: {} }, "approval_pending"],
  [{ action: "accept", content: { approve: true } }, "ok"],
]) {
  direct.setRequestHandler(ElicitRequestSchema, async () => answer);
  await call(direct, "sandbox_create_notice", { title: "Lunch" }, status);
}
await direct.close();

const catalog = await connect("--mode", "catalog");
assert.equal((await catalog.listTools()).tools.length, 10);
const [{ action }] = (await call(catalog, "itda_search", { query: "read one notice" }, "ok")).actions;
assert.equal((await call(catalog, "itda_call", { action, args: { id: 3 } }, "ok")).data.id, 3);
await catalog.close();
