"""What a chat model is told, and how its answer is taken. Exports, environments and the `llm:` agent share this."""

from .prompt import Message, Prompt, PromptLike, load_prompt
from .tools import ToolCall

__all__ = ["Message", "Prompt", "PromptLike", "ToolCall", "load_prompt"]
