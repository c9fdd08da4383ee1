"""Answer from a tool on an MCP server. Only the settings file can name servers and tools."""

import asyncio
import json
from contextlib import suppress
from typing import Any

from ragq.config import McpServer
from ragq.errors import ModelError, RagqError, Unavailable
from ragq.inference.chat import ChatModel, dialogue

TIMEOUT_SECONDS = 30
_FILL = "Give the arguments for the tool as JSON, taking their values from the user's request."


class Tools:
    def __init__(self, servers: dict[str, McpServer], chat: ChatModel) -> None:
        self.servers = servers
        self.chat = chat

    def call_tool(self, tool_id: str, question: str) -> str:
        """`tool_id` is a tool's name, or `server/name`."""
        wanted, _, tool = tool_id.rpartition("/")
        for name, server in self.servers.items():
            if tool in server.tools and wanted in ("", name):
                try:
                    return asyncio.run(self._call(server, tool, question))
                except ImportError as error:
                    raise Unavailable("Tools need the MCP extra: pip install '.[mcp]'") from error
                except Exception as error:
                    cause: BaseException = error
                    while isinstance(cause, BaseExceptionGroup):
                        cause = cause.exceptions[0]
                    raise Unavailable(f"The tool {tool} on {name} failed: {cause}") from error
        raise Unavailable(
            f"The tool {tool_id!r} is not allowed. List it under [mcp_servers] in ragq.toml."
        )

    async def _call(self, server: McpServer, name: str, question: str) -> str:
        from mcp import Client, StdioServerParameters

        command = server.command
        target = server.url or StdioServerParameters(command=command[0], args=command[1:])
        async with Client(target, read_timeout_seconds=TIMEOUT_SECONDS) as client:
            tool = next(
                (tool for tool in (await client.list_tools()).tools if tool.name == name), None
            )
            if tool is None:
                raise RagqError("the server has no such tool")
            described = f"{_FILL}\nTool: {name}. {tool.description or ''}"
            arguments = self._arguments(described, tool.input_schema, question)
            result = await client.call_tool(name, arguments)
        text = "\n".join(part.text for part in result.content if part.type == "text")
        if result.is_error:
            raise RagqError(text)
        return text

    def _arguments(self, described: str, schema: dict[str, Any], question: str) -> Any:
        import jsonschema

        if not schema.get("properties"):
            return {}
        messages = dialogue(
            f"{described}\nArguments: {json.dumps(schema, ensure_ascii=False)}", question
        )
        for reply in self.chat.json(messages, 200, schema):
            with suppress(ValueError, jsonschema.ValidationError):
                jsonschema.validate(arguments := json.loads(reply), schema)
                return arguments
        raise ModelError("the model could not fill in its arguments")
