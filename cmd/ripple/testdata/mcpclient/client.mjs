// Usage: node client.mjs CALLS COMMAND [ARG...]
//
// Starts an MCP server with the official TypeScript client, makes the tool calls
// in the JSON list CALLS, and prints what the client saw as JSON.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [calls, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "ripple-test", version: "1" });
const errors = [];
client.onerror = (error) => errors.push(String(error));
await client.connect(new StdioClientTransport({ command, args, env: process.env }));

const { tools } = await client.listTools();
const results = [];
for (const call of JSON.parse(calls)) {
  results.push(await client.callTool(call));
}
const seen = { server: client.getServerVersion().name, instructions: client.getInstructions(), tools, results, errors };
await client.close();
console.log(JSON.stringify(seen));
