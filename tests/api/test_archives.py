"""Canonry's own archive."""

import json
from pathlib import Path

from canonry_domain.log.catalog import EVENT_TYPES
from canonry_engine.imports.chats import EVENTS_A_BATCH
from canonry_formats.pictures import make_picture
from tests.support.archives import archive_of, digest, import_archive, members, with_rows
from tests.support.cards import card_png, plain_png, zipped
from tests.support.chats import import_chat, rows_of, said
from tests.support.facts import fact, proposing
from tests.support.model_server import Hold, Reply
from tests.support.stack import dump_of

# Written by the first release. Never change it: add a sample for each new version.
VERSION_1 = Path(__file__).with_name("archive_version_1.zip").read_bytes()
STORED = Path(__file__).parents[1] / "store"
NOBODY = "0" * 20


def lore_story(api):
    """A card with a portrait, and books on the story, on the card, and only in a manifest."""
    mira = api.ok("POST", "/imports", files={"file": card_png(name="Mira", unknown="kept")})
    fens, tides, gone = (
        api.post("/lorebooks", name=name, entries=[{"keys": [key], "content": f"Of {key}s."}])
        for name, key in (("Fens", "bog"), ("Tides", "ebb"), ("Gone", "ghost"))
    )
    api.patch(f"/characters/{mira['id']}", lorebook_ids=[gone["id"]])
    story = api.story_of([mira["id"]])
    story.patch("/settings", lorebook_ids=[fens["id"]])
    story.turn("A ghost in the bog.")
    api.patch(f"/characters/{mira['id']}", lorebook_ids=[tides["id"]])
    api.post(f"/lorebooks/{fens['id']}/entries", keys=["reed"], content="Of reeds.")
    api.delete(f"/lorebooks/{gone['id']}")
    api.post("/lorebooks", name="Private")
    story.settle()
    return story


def archive_around(log):
    """With a library in which everything has only a name."""
    rows = rows_of(log)
    kinds = {rows[0]["payload"]["persona"]["id"]: "persona"}
    kinds |= {ref["id"]: "character" for row in rows for ref in row["payload"].get("cast", [])}
    revised = [row["payload"]["person"] for row in rows if row["type"] == "person.revised"]
    bare = {"deleted": False, "card": {"name": "Someone"}, "portrait": None, "file": None}
    people = [
        json.dumps({"id": id_, "kind": kind, "revision": revision, **bare})
        for id_, kind in kinds.items()
        for revision in (1, *(ref["revision"] for ref in revised if ref["id"] == id_))
    ]
    generated = filter(None, (row["payload"].get("generated") for row in rows))
    played = {k: n for each in generated for k, n in each["manifest"].get("lorebooks", {}).items()}
    empty = {"type": "revision", "deleted": False, "book": {"name": "A book"}, "entry_ids": []}
    books = [
        json.dumps({"id": id_, "revision": n + 1, **empty})
        for id_, last in played.items()
        for n in range(last)
    ]
    manifest = {"format": "canonry-archive", "version": 1, "title": "", "events": len(rows)}
    lines = {
        "log.jsonl": log,
        "people.jsonl": "\n".join(people),
        "lorebooks.jsonl": "\n".join(books),
    }
    pictures = {
        f"pictures/{made['record_id']}.webp": make_picture(
            plain_png((made["width"], made["height"]))
        )
        for made in (row["payload"] for row in rows if row["type"] == "picture.made")
    }
    return zipped({"canonry.json": json.dumps(manifest), **lines, **pictures})


def test_every_kind_of_event_goes_in_and_comes_out_as_it_was(api):
    kinds = set()
    for path in STORED.glob("stored_*.jsonl"):
        story = import_archive(api, archive_around(log := path.read_bytes()))
        story.assert_rebuilds()
        assert rows_of(members(archive_of(story))["log.jsonl"]) == rows_of(log)
        kinds |= {(row["type"], row["schema"]) for row in rows_of(log)}
    assert kinds == set(EVENT_TYPES)


def test_a_story_and_its_fork_come_across_with_their_digests_and_no_model_call(api, model, story):
    owns = "I keep a heron named Pike"
    model.on_structured = proposing(fact(owns, "Wren", "Wren keeps a heron.", "a heron", "owns"))
    story.on(story.turn(f"{owns}.")["reply"], "regenerate")
    story.post("/sessions")
    story.turn("Good morning.")
    # Mira's roll-up of four cuts retells only two, so a fork that ends there has it.
    last = story.say("I go.")
    story.present()
    for _ in range(2):
        story.post("/sessions")
        story.say("I walk alone.")
    story.post("/sessions")
    story.settle()
    story.present("Mira")
    fork, other = story.fork(last), api.user("Other")
    fork.present("Mira")
    fork.settle()
    calls = len(model.requests)
    for each in story, fork:
        copy = import_archive(other, archive_of(each))
        copy.settle()
        assert (digest(copy), copy.warnings) == (digest(each), [])
        assert copy.memories() == ["Wren keeps a heron."]
        assert copy.items("/chapters") == each.items("/chapters") != []
        assert copy.prompt("Mira", "Which bird?") == each.prompt("Mira", "Which bird?")
    assert len(model.requests) == calls
    assert copy.turn("And then?")["reply"]["text"]


def test_the_library_comes_along_with_every_revision_and_vectors_are_made_again(api, model, stack):
    api.connect(model)
    story, other = lore_story(api), api.user("Other")
    data = archive_of(story)
    copy = import_archive(other, data)
    assert members(archive_of(copy)) == members(data)
    assert sorted(each["name"] for each in other.items("/lorebooks")) == ["Fens", "Tides"]
    assert [each["name"] for each in other.items("/lorebooks", deleted=True)] == ["Gone"]
    ours, theirs = (u.send("GET", f"/characters/{story['Mira']}/portrait") for u in (api, other))
    assert (theirs.status_code, theirs.content) == (200, ours.content)
    assert card_png(name="Mira", unknown="kept") in members(data).values()
    assert "Of reeds." in copy.prompt("Mira", "A reed.")
    copy.settle()
    vectors = "SELECT source_id FROM vectors WHERE story_id = $1 ORDER BY 1"
    assert stack.sql(vectors, copy.id) == stack.sql(vectors, story.id) != []
    embedded = "SELECT FROM lorebooks WHERE owner_id = $1 AND embedded <> ''"
    assert len(stack.sql(embedded, other.id)) == 2


def test_the_owners_own_revisions_win_and_missing_ones_are_added(api, model):
    api.connect(model)
    story, other = lore_story(api), api.user("Other")
    again = import_archive(api, archive_of(story))
    assert (digest(again), again.warnings) == (digest(story), [])
    assert (len(api.items("/characters")), len(api.items("/lorebooks"))) == (1, 3)

    old = archive_of(story)
    first, (fens,) = import_archive(other, old), story.get("/settings")["lorebook_ids"]
    other.patch(f"/lorebooks/{fens}", name="Our fens")
    api.patch(f"/lorebooks/{fens}", name="Their fens")
    api.patch(f"/characters/{story['Mira']}", description="She has grown old.")
    second = import_archive(other, archive_of(story))
    assert digest(second) == digest(story)
    differs, later = second.warnings
    assert differs.startswith('"Our fens" was edited differently')
    assert 'later revisions of "Mira"' in later
    assert other.get(f"/lorebooks/{fens}")["name"] == "Our fens"
    assert "She has grown old." in first.prompt("Mira")
    third = import_archive(other, old)
    assert "edited since" in third.warnings[0]
    assert "She has grown old." in third.prompt("Mira")


def test_a_long_story_keeps_its_file_and_is_still_owed_what_nobody_has_read(api):
    lines = [said("Mira", f"Line {n}.", 10**12, extra={"n": n}) for n in range(EVENTS_A_BATCH + 9)]
    story = import_chat(api, *lines)
    story.post("/backlog/pause")
    story.remove(story.get("/messages", limit=1)["items"][0])
    copy = import_archive(api.user("Other"), archive_of(story))
    copy.post("/backlog/pause")
    assert digest(copy) == digest(story)
    left = {each["kind"]: each["left"] for each in copy.get("/backlog")["kinds"]}
    assert left["extract"] == len(lines) - 1
    assert rows_of(copy.send("GET", "/export", params={"format": "jsonl"}).content)[1:] == lines[1:]


def test_erased_text_is_in_no_archive_and_an_older_one_does_not_bring_it_back(api, stack):
    story = import_chat(api, said("Wren", "My name is Zyxqua."), said("Mira", "Good night."))
    before = archive_of(story)
    story.on(story.items("/messages")[0], "erase")
    assert b"Zyxqua" in b"".join(members(before).values())
    assert b"Zyxqua" not in b"".join(members(archive_of(story)).values())
    copy = import_archive(api, before)
    assert copy.texts() == ["Good night."]
    assert "erased here too: 1 message" in copy.warnings[0]
    assert "Zyxqua" not in dump_of(stack)


def test_only_an_adult_owner_gets_an_archive_and_only_of_a_whole_story_at_rest(api, model, story):
    archive = {"params": {"format": "archive"}}
    guest, child = api.user("Guest"), api.user("Kid", role="child")
    story.put(f"/players/{guest.id}")
    assert story.played_by(guest).refused("GET", "/export", **archive)["code"] == "owner_only"
    assert child.story().refused("GET", "/export", **archive)["code"] == "not_for_children"
    partial = {"format": "archive", "viewpoint": story["Mira"]}
    assert story.refused("GET", "/export", params=partial)["code"] == "archive_is_whole"
    model.replies.append(Reply("Well", hold := Hold()))
    with story.stream("POST", "/turns", {"text": "Hello."}):
        hold.reached.wait()
        assert story.refused("GET", "/export", **archive)["code"] == "turn_in_progress"
        hold.release()


def test_an_archive_is_not_taken_at_its_word_about_its_rating(api):
    capped = api.user("Capped", rating_cap="PG", cap_enforced=True)
    imported = capped.ok("POST", "/imports", files={"file": VERSION_1})
    assert capped.refused("GET", f"/stories/{imported['id']}")["code"] == "story_not_cleared"


def test_version_1_still_opens_even_when_zipped_again_in_a_folder(api):
    story = import_archive(api, VERSION_1)
    assert story.texts() == ["The ferry is late.", "Then we cross the bog.", "The story goes on."]
    assert story.memories() == ["The ferry leaks."]
    prompt = story.prompt("Mira", "A reed at the ebb.")
    assert all(words in prompt for words in ("keeps the lighthouse", "Of reeds.", "Of ebbs."))
    assert api.send("GET", f"/characters/{story['Mira']}/portrait").status_code == 200
    again = zipped({f"Ferry/{name}": data for name, data in members(VERSION_1).items()})
    assert digest(import_archive(api, again)) == digest(story)


def event(kind, /, part="payload", archive=VERSION_1, **changes):
    """The archive, with the last event of this type changed."""

    def change(rows):
        row = next(each for each in reversed(rows) if each["type"] == kind)
        (row[part] if part else row).update(changes)

    return with_rows(archive, "log.jsonl", change)


def person(**changes):
    return with_rows(VERSION_1, "people.jsonl", lambda rows: rows[0].update(changes))


def files(**changes):
    named = {name.replace("_", "."): data for name, data in changes.items()}
    return zipped({n: data for n, data in (members(VERSION_1) | named).items() if data is not None})


def test_a_bad_archive_is_told_why_and_leaves_nothing(api, stack):
    manifest = json.loads(members(VERSION_1)["canonry.json"])
    written, before = "message.written", dump_of(stack)
    played, grown = (
        archive_around((STORED / f"stored_{name}.jsonl").read_bytes())
        for name in ("events", "growth")
    )
    chapter = next(
        r for r in rows_of(members(played)["log.jsonl"]) if r["type"] == "chapter.written"
    )
    for data, words in [
        (
            event("memory.demoted", archive=played, memory_id=chapter["payload"]["record_id"]),
            "one id",
        ),
        (event("memory.demoted", archive=played, memory_id="threads"), "not an id"),
        (event("recap.written", None, played, text=["One."] * 9), "no citations"),
        (event("recap.written", archive=played, citations=[[{"kind": "song", "id": ""}]]), "cites"),
        (event("proposal.refused", archive=played, reason=""), "`reason`"),
        (event("proposal.refused", None, played, text={}), "no proposal"),
        (event("lapse.found", None, grown, sources=[]), "quotes no message"),
        (event("relationship.set", archive=grown, value=1e308), "`value` is out of range"),
        (event("relationship.moved", archive=grown, to_id=NOBODY), "not in the story"),
        (files(canonry_json=json.dumps(manifest | {"version": 2})), "newer Canonry"),
        (event(written, None, type="message.sung"), "newer Canonry"),
        (event(written, tune="la"), "`tune`"),
        (event(written, depth="deep"), "$.depth"),
        (event(written, depth=99), "depth does not follow"),
        (event(written, session=2**40), "out of range"),
        (event(written, at="2025-03-01T00:00:00"), "time with a zone"),
        (event(written, parent_id=NOBODY), "has not been written"),
        (event(written, speaker_id=NOBODY), "not in the story"),
        (event(written, message_id="a/b"), "not an id"),
        (event(written, None, text="a\0b"), "NUL"),
        (event("turn.finished", turn_id=NOBODY), "not open"),
        (event("company.changed", None, text=None), "damaged"),
        (with_rows(VERSION_1, "log.jsonl", lambda rows: rows.pop(3)), "event 4 is missing"),
        (with_rows(VERSION_1, "log.jsonl", list.pop), f"events of {manifest['events']}"),
        (files(log_jsonl=b"{"), "line 1 of log.jsonl: it is not JSON"),
        (files(log_jsonl=b" " * 17_000_000), "CANONRY_MAX_JSON_BYTES"),
        (files(canonry_json=json.dumps(manifest).ljust(5_000_000)), "CANONRY_MAX_JSON_BYTES"),
        (files(log_jsonl=b"[" * 100 + b"]" * 100), "CANONRY_MAX_JSON_DEPTH"),
        (files(log_jsonl=None), "log.jsonl is missing"),
        (files(people_jsonl=b""), "lacks revision"),
        (files(lorebooks_jsonl=b""), "missing lorebook"),
        (with_rows(VERSION_1, "lorebooks.jsonl", lambda rows: rows.pop(0)), "entry is missing"),
        (person(portrait="canonry.json"), "not a WebP"),
        (person(file="../../etc/passwd"), "the zip does not have"),
        (zipped(members(VERSION_1) | {"../out": b""}), "leads out"),
        (VERSION_1[:-100], "cut short"),
    ]:
        problem = api.refused("POST", "/imports", files={"file": data})
        assert 400 <= problem["status"] < 500
        assert words in problem["detail"]
    assert dump_of(stack) == before
