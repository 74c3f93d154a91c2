"""A scripted extractor: `model.on_structured = proposing(fact(...), scene(...), ...)`."""

import json
import re

from tests.support.model_server import Reply

_LISTED_ITEM = re.compile(
    r"^- (place|time|mood|object|hazard|wears|holds)(?: \((.*?)\))?: (.*)", re.M
)


def fact(quote, subject, text, value, attribute="other", mode="claimed"):
    return {
        "quote": quote,
        "subject": subject,
        "fact": text,
        "attribute": attribute,
        "value": value,
        "mode": mode,
    }


def scene(quote, kind, value, who=""):
    return {"kind": kind, "value": value, "who": who, "quote": quote}


def gone(quote, value):
    """Leaves the listed item with this value out of the scene."""
    return {"quote": quote, "gone": value}


def thread(quote, kind, text, state="open"):
    """One that is due or closed names the listed thread by its text."""
    return {"quote": quote, "kind": kind, "text": text, "state": state}


def moves(quote, who, present):
    return {"quote": quote, "who": who, "present": present}


def feeling(quote, who, toward, feeling="trust", change="up"):
    return {"quote": quote, "who": who, "toward": toward, "feeling": feeling, "change": change}


def preference(quote, text, kind="ordinary"):
    return {"quote": quote, "text": text, "taste": kind}


def proposing(*proposals):
    """Each is proposed whenever its quote is in the passage, and the listed scene is repeated."""

    def answer(request):
        briefing, _, passage = request.messages[-1]["content"].partition("\nPassage:\n")

        def having(key):
            return [each for each in proposals if key in each and each["quote"] in passage]

        new = [each for each in having("kind") if "value" in each]
        replaced = {each["kind"] for each in new} & {"place", "time", "mood"}
        dropped = {each["gone"] for each in having("gone")}
        kept = [
            scene("", kind, value, who)
            for kind, who, value in _LISTED_ITEM.findall(briefing)
            if kind not in replaced and value not in dropped
        ]
        return {
            "facts": having("fact"),
            "scene": kept + new,
            "threads": having("state"),
            "presence": having("present"),
            "feelings": having("feeling"),
            "preferences": [{"kind": each["taste"]} | each for each in having("taste")],
        }

    return answer


def stalling_once(hold, *proposals):
    """The first call stalls at `hold` before it answers. Later calls answer at once."""
    answer = proposing(*proposals)
    return lambda request: (
        answer(request) if hold.reached.is_set() else Reply(hold, json.dumps(answer(request)))
    )


def narrations(model):
    plain = [request for request in model.requests if request.messages and not request.structured]
    return [request for request in plain if not request.summarises]


def extractions(model):
    asked = [each for each in model.requests if each.structured]
    return [
        each for each in asked if not (each.recaps or each.studies or each.plans or each.checks)
    ]


def summaries(model):
    return [request for request in model.requests if request.summarises]
