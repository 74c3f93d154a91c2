"""Long, uneventful messages."""

import random

_WHO = ["The carter", "A pedlar", "The miller's boy", "An old drover", "The toll keeper", "A monk"]
_DID = ["mended", "counted", "cursed", "carried", "painted", "weighed", "lost", "sold"]
_WHAT = ["a broken wheel", "the barley sacks", "a coil of rope", "three lanterns", "the gate"]
_WHERE = ["by the ford", "under the elms", "in the yard", "on the ridge", "behind the forge"]


def filler(seed, sentences=20):
    pick = random.Random(seed).choice
    return " ".join(
        f"{pick(_WHO)} {pick(_DID)} {pick(_WHAT)} {pick(_WHERE)}." for _ in range(sentences)
    )
