"""What the scripted model server puts on the wire, for each API that it speaks."""

import json


class OpenAI:
    chat_path = "/v1/chat/completions"
    models_path = "/v1/models"
    content_type = "text/event-stream"
    opening = 'data: {"choices": [{"index": 0, "delta": {"role": "assistant", "content": ""}}]}\n\n'
    keep_alive = ": still here\n\n"

    @staticmethod
    def event(value):
        return f"data: {json.dumps(value, ensure_ascii=False)}\n\n"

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
        return cls.error(f"Incorrect API key provided: {offered}.", "invalid_api_key")

    @classmethod
    def no_such_model(cls, name):
        return cls.error(f"The model `{name}` does not exist.", "model_not_found")

    @staticmethod
    def listing(names, facts):
        models = [{"id": name, "object": "model", **facts.get(name, {})} for name in names]
        return {"object": "list", "data": models}


class Ollama:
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
        return cls.error("unauthorized")

    @classmethod
    def no_such_model(cls, name):
        return cls.error(f"model '{name}' not found")

    @staticmethod
    def listing(names, facts):
        return {"models": [{"name": name, "details": {}, **facts.get(name, {})} for name in names]}
