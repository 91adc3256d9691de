// Makes calls through the official MCP client, for tests that are written in Python.
// node relay.js SERVER legacy|modern, then one {name, arguments} a line on stdin.
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [command, era] = process.argv.slice(2);
const options = era === "modern" ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : {};
const client = new Client({ name: "tests", version: "1" }, options);
await client.connect(new StdioClientTransport({ command, env: process.env }));

// The client checks each result against the output schema that it is given here.
const { tools } = await client.listTools();
const names = tools.map((tool) => tool.name);
const version = client.getNegotiatedProtocolVersion();
console.log(JSON.stringify({ names, version, instructions: client.getInstructions() }));

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await client.callTool(JSON.parse(line))));
}
await client.close();
