"""Answer from a tool on an MCP server. Only the settings file can name servers and tools."""

import asyncio
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ragq.config import McpServer
from ragq.errors import ModelError, RagqError, Unavailable
from ragq.inference.chat import ChatModel, dialogue
from ragq.language import message

TIMEOUT_SECONDS = 30
ARGUMENT_TOKENS = 200
_FILL = "Give the arguments for the tool as JSON, taking their values from the user's request."


class Tools:
    """Calls the tools that the settings allow. The chat model fills in their arguments."""

    def __init__(self, servers: Mapping[str, McpServer], chat: ChatModel) -> None:
        self._servers = servers
        self._chat = chat

    def call(self, tool_id: str, request: str) -> str:
        """Give a tool's output for a request. `tool_id` is its name, or `server/name`."""
        wanted_server, _, tool = tool_id.rpartition("/")
        for name, server in self._servers.items():
            if tool not in server.tools or wanted_server not in ("", name):
                continue
            try:
                return asyncio.run(self._call(server, tool, request))
            except ImportError as error:
                raise Unavailable(message("tools_need_mcp")) from error
            except Exception as error:
                cause: BaseException = error
                while isinstance(cause, BaseExceptionGroup):
                    cause = cause.exceptions[0]
                problem = message("tool_failed", tool=tool, server=name, cause=str(cause))
                raise Unavailable(problem) from error
        raise Unavailable(message("tool_not_allowed", tool=tool_id))

    async def _call(self, server: McpServer, name: str, request: str) -> str:
        from mcp import Client, StdioServerParameters

        command = server.command
        target = server.url or StdioServerParameters(command=command[0], args=command[1:])
        async with Client(target, read_timeout_seconds=TIMEOUT_SECONDS) as client:
            offered = (await client.list_tools()).tools
            tool = next((each for each in offered if each.name == name), None)
            if tool is None:
                raise RagqError(message("tool_unknown"))
            described = f"{_FILL}\nTool: {name}. {tool.description or ''}"
            arguments = self._arguments(described, tool.input_schema, request)
            result = await client.call_tool(name, arguments)
        text = "\n".join(part.text for part in result.content if part.type == "text")
        if result.is_error:
            raise RagqError(text)
        return text

    def _arguments(self, described: str, schema: dict[str, Any], request: str) -> Any:
        import jsonschema

        if not schema.get("properties"):
            return {}
        instructions = f"{described}\nArguments: {json.dumps(schema, ensure_ascii=False)}"
        for reply in self._chat.json(dialogue(instructions, request), ARGUMENT_TOKENS, schema):
            with suppress(ValueError, jsonschema.ValidationError):
                jsonschema.validate(arguments := json.loads(reply), schema)
                return arguments
        raise ModelError(message("tool_arguments_unusable"))
