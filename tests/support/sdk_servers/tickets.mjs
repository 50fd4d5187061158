// The same server on the TypeScript SDK. With the argument `low`, it uses the low-level class.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";

const about = { name: "tickets", version: "1.0.0" };
const options = { instructions: "Tickets are numbered from 1.", capabilities: { tools: {} } };
const input = z.object({ ticket: z.number().int() });
const say = (text, isError = false) => ({ content: [{ type: "text", text }], isError });

function close({ ticket }) {
  if (ticket === 404) return say("there is no such ticket", true);
  if (ticket === 500) return say({}.the.bug);
  if (ticket === 403) throw new Error("that ticket is locked");
  return say(`closed ${ticket}`);
}

function lowLevel() {
  const server = new Server(about, options);
  const tools = [{ name: "close", inputSchema: z.toJSONSchema(input, { io: "input" }) }];
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => close(input.parse(params.arguments)));
  return server;
}

function highLevel() {
  const server = new McpServer(about, options);
  server.registerTool("close", { inputSchema: input.shape }, close);
  server.registerTool("purge", {}, async () => {
    const requestedSchema = { type: "object", properties: { sure: { type: "boolean" } }, required: ["sure"] };
    const answer = await server.server.elicitInput({ message: "Purge all tickets?", requestedSchema });
    return say(answer.action === "accept" && answer.content.sure ? "purged" : "kept");
  });
  server.registerTool("summarise", {}, async () => {
    const messages = [{ role: "user", content: { type: "text", text: "Sum up." } }];
    return say(String(await server.server.createMessage({ messages, maxTokens: 9 })));
  });
  server.registerTool("locate", {}, async () => {
    const found = await server.server.listRoots().catch(() => null);
    return found ? say(String(found)) : say("I do not know where you are", true);
  });
  return server;
}

await (process.argv[2] === "low" ? lowLevel() : highLevel()).connect(new StdioServerTransport());
