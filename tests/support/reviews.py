"""A scripted planner and verifier: `model.plans.append(planning(...))`, and `found(...)`."""

import re


def planning(**points):
    """Each point is (text, words of the source that it cites), or those two and a name."""

    def answer(request):
        sources = re.findall(r"^\[(\d+)\] (.*)", request.text, re.M)

        def point(text, cited, who=""):
            numbers = [int(number) for number, source in sources if cited in source]
            return {"who": who, "text": text, "sources": numbers[:1] or [len(sources) + 1]}

        return {kind: [point(*each)] for kind, each in points.items()}

    return answer


def found(kind, quote, reason="It does not fit."):
    return {"findings": [{"quote": quote, "reason": reason, "kind": kind}]}


def review(story, reply):
    return story.get(f"/messages/{reply['id']}/review")
