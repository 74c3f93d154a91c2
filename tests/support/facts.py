"""A scripted extractor."""


def fact(quote, subject, text, value, attribute="other", mode="claimed"):
    return {
        "quote": quote,
        "subject": subject,
        "fact": text,
        "attribute": attribute,
        "value": value,
        "mode": mode,
    }


def proposing(*facts):
    """For `model.on_structured`: each fact is proposed whenever its quote is in the passage."""
    return lambda request: {
        "facts": [each for each in facts if each["quote"] in request.messages[-1]["content"]]
    }


def narrations(model):
    return [request for request in model.requests if request.messages and not request.structured]


def extractions(model):
    return [request for request in model.requests if request.structured]
