"""What the scripted model server puts on the wire, for each API that it speaks."""

import json
import re
from urllib.parse import unquote


def text_of(content):
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


class Plain:
    key_header = "authorization"

    @staticmethod
    def model(path, body):
        return body["model"]

    @staticmethod
    def messages(body):
        """As roles and plain text, whatever the API makes of them."""
        system = [{"role": "system", "content": body["system"]}] if "system" in body else []
        messages = system + body.get("messages", [])
        return [each | {"content": text_of(each["content"])} for each in messages]

    @staticmethod
    def event(value):
        return f"data: {json.dumps(value, ensure_ascii=False)}\n\n"


class OpenAI(Plain):
    chat_path = "/v1/chat/completions"
    models_path = "/v1/models"
    content_type = "text/event-stream"
    opening = 'data: {"choices": [{"index": 0, "delta": {"role": "assistant", "content": ""}}]}\n\n'
    keep_alive = ": still here\n\n"

    @classmethod
    def choice(cls, delta, reason=None):
        return cls.event({"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]})

    @classmethod
    def piece(cls, text):
        return cls.choice({"content": text})

    @classmethod
    def thought(cls, text):
        return cls.choice({"content": None, "reasoning_content": text})

    @classmethod
    def finish(cls, reason, prompt_tokens, reply_tokens, **more):
        usage = {"prompt_tokens": prompt_tokens, "completion_tokens": reply_tokens, **more}
        counts = cls.event({"choices": [], "usage": usage})
        return f"{cls.choice({}, reason)}{counts}data: [DONE]\n\n"

    @staticmethod
    def error(message, code=None):
        return {"error": {"message": message, "type": "invalid_request_error", "code": code}}

    @classmethod
    def wrong_key(cls, offered):
        return 401, cls.error(f"Incorrect API key provided: {offered}.", "invalid_api_key")

    @classmethod
    def no_such_model(cls, name):
        return cls.error(f"The model `{name}` does not exist.", "model_not_found")

    @staticmethod
    def listing(names, facts):
        models = [{"id": name, "object": "model", **facts.get(name, {})} for name in names]
        return {"object": "list", "data": models}


class Ollama(Plain):
    chat_path = "/api/chat"
    models_path = "/api/tags"
    content_type = "application/x-ndjson"
    opening = ""
    keep_alive = "\n"

    @staticmethod
    def event(value):
        return json.dumps(value, ensure_ascii=False) + "\n"

    @classmethod
    def piece(cls, text, **more):
        return cls.event({"message": {"role": "assistant", "content": text, **more}, "done": False})

    @classmethod
    def thought(cls, text):
        return cls.piece("", thinking=text)

    @classmethod
    def finish(cls, reason, prompt_tokens, reply_tokens):
        message = {"role": "assistant", "content": ""}
        counts = {"prompt_eval_count": prompt_tokens, "eval_count": reply_tokens}
        return cls.event({"message": message, "done": True, "done_reason": reason, **counts})

    @staticmethod
    def error(message):
        return {"error": message}

    @classmethod
    def wrong_key(cls, offered):
        return 401, cls.error("unauthorized")

    @classmethod
    def no_such_model(cls, name):
        return cls.error(f"model '{name}' not found")

    @staticmethod
    def listing(names, facts):
        return {"models": [{"name": name, "details": {}, **facts.get(name, {})} for name in names]}


class Anthropic(Plain):
    chat_path = "/v1/messages"
    models_path = "/v1/models"
    key_header = "x-api-key"
    content_type = "text/event-stream"
    keep_alive = 'event: ping\ndata: {"type": "ping"}\n\n'
    opening = (
        "event: message_start\n"
        'data: {"type": "message_start", "message": {"role": "assistant", "content": []}}\n\n'
    )

    @staticmethod
    def event(value):
        return f"event: {value['type']}\n{Plain.event(value)}"

    @classmethod
    def delta(cls, **delta):
        return cls.event({"type": "content_block_delta", "index": 0, "delta": delta})

    @classmethod
    def piece(cls, text):
        return cls.delta(type="text_delta", text=text)

    @classmethod
    def thought(cls, text):
        return cls.delta(type="thinking_delta", thinking=text)

    @classmethod
    def finish(cls, reason, prompt_tokens, reply_tokens, **more):
        reasons = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}
        usage = {"input_tokens": prompt_tokens, "output_tokens": reply_tokens, **more}
        last = {"type": "message_delta", "delta": {"stop_reason": reasons[reason]}, "usage": usage}
        return cls.event(last) + cls.event({"type": "message_stop"})

    @staticmethod
    def error(message, kind="invalid_request_error"):
        return {"type": "error", "error": {"type": kind, "message": message}}

    @classmethod
    def wrong_key(cls, offered):
        return 401, cls.error("invalid x-api-key", "authentication_error")

    @classmethod
    def no_such_model(cls, name):
        return cls.error(f"model: {name}", "not_found_error")

    @staticmethod
    def listing(names, facts):
        models = [{"type": "model", "id": name, **facts.get(name, {})} for name in names]
        return {"data": models, "has_more": False}


class Gemini(Plain):
    chat_path = r"/v1beta/models/([^/]+):streamGenerateContent\?alt=sse"
    models_path = "/v1beta/models"
    key_header = "x-goog-api-key"
    content_type = "text/event-stream"
    opening = ""
    keep_alive = ": still here\r\n\r\n"

    @classmethod
    def model(cls, path, body):
        return unquote(re.fullmatch(cls.chat_path, path)[1])

    @staticmethod
    def messages(body):
        system = (
            [{"role": "system", **body["systemInstruction"]}] if "systemInstruction" in body else []
        )
        roles = {"system": "system", "user": "user", "model": "assistant"}
        return [
            {"role": roles[each["role"]], "content": text_of(each["parts"])}
            for each in system + body.get("contents", [])
        ]

    @staticmethod
    def event(value):
        return Plain.event(value).replace("\n", "\r\n")

    @classmethod
    def piece(cls, text, **more):
        content = {"role": "model", "parts": [{"text": text, **more}]}
        return cls.event({"candidates": [{"content": content}]})

    @classmethod
    def thought(cls, text):
        return cls.piece(text, thought=True)

    @classmethod
    def finish(cls, reason, prompt_tokens, reply_tokens, **more):
        reasons = {"stop": "STOP", "length": "MAX_TOKENS", "content_filter": "SAFETY"}
        usage = {"promptTokenCount": prompt_tokens, "candidatesTokenCount": reply_tokens, **more}
        return cls.event(
            {"candidates": [{"finishReason": reasons[reason]}], "usageMetadata": usage}
        )

    @staticmethod
    def error(message, status="INVALID_ARGUMENT", **more):
        return {"error": {"message": message, "status": status, **more}}

    @classmethod
    def wrong_key(cls, offered):
        return 400, cls.error("API key not valid. Please pass a valid API key.")

    @classmethod
    def no_such_model(cls, name):
        return cls.error(f"models/{name} is not found for API version v1beta", "NOT_FOUND")

    @staticmethod
    def listing(names, facts):
        methods = {"supportedGenerationMethods": ["generateContent"]}
        models = [{"name": f"models/{name}", **methods, **facts.get(name, {})} for name in names]
        return {"models": models}


def dialect_of(path, headers):
    if path.startswith("/v1beta/"):
        return Gemini
    if "anthropic-version" in headers:
        return Anthropic
    return OpenAI if path.startswith("/v1/") else Ollama
