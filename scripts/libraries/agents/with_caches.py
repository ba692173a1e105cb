"""Uses two tokenizers whose files a library would download."""

from typing import Any

from langchain_openai import OpenAIEmbeddings
from tokenizers import Tokenizer


def with_tiktoken(prompt: str, tools: Any) -> list[Any]:
    # The scripted server's first number is the count of tokens.
    assert OpenAIEmbeddings(model="test-model").embed_query("hello world") == [2, 1]
    return []


def with_hugging_face(prompt: str, tools: Any) -> list[Any]:
    tokenizer = Tokenizer.from_pretrained("sentence-transformers/all-MiniLM-L6-v2")
    assert tokenizer.encode("hello world").tokens[:3] == ["[CLS]", "hello", "world"]
    return []
