"""A whole SillyTavern data folder."""

import json

from httpx_sse import connect_sse

from tests.support.cards import card_png
from tests.support.chats import chat_file, said
from tests.support.folders import (
    FERRY,
    GROUP_CHAT,
    SECRET,
    SOLO,
    header,
    mira,
    user_folder,
    world,
    zipped,
)
from tests.support.stack import dump_of
from tests.support.waiting import wait_until

MIRA, FERRIES = "characters/Mira.png", "worlds/Ferries.json"


def send(api, files, route="/imports/folder"):
    """Its items by path."""
    answer = api.ok("POST", route, files={"file": ("data.zip", zipped(files, "data/me/"))})
    return {item["path"]: item for item in answer["items"]}


def previewed_and_sent(api, files):
    preview, items = send(api, files, "/imports/folder/preview"), send(api, files)
    assert preview == {p: i | {"id": None} if i["state"] == "new" else i for p, i in items.items()}
    return items


def changed(items):
    return {path: item["state"] for path, item in items.items() if item["state"] != "known"}


def story_of(api, item):
    return api.story_at(api.get(f"/stories/{item['id']}"))


def prompt_for(story, character):
    return str(story.post("/context", speaker_id=character["id"])["messages"])


def contents(api, book_id):
    return [entry["content"] for entry in api.get(f"/lorebooks/{book_id}")["entries"]]


def test_everything_is_linked_as_it_was_and_no_secret_is_kept(api, stack):
    files = user_folder()
    items = previewed_and_sent(api, files)
    assert set(changed(items).values()) == {"new"}
    assert [item["warnings"] for item in items.values() if item["warnings"]] == []
    counts = [len(api.items(f"/{kind}")) for kind in ("characters", "lorebooks", "personas")]
    assert counts == [3, 6, 2]
    assert api.get(f"/characters/{items[MIRA]['id']}")["lorebook_id"] == items[FERRIES]["id"]
    assert api.get(f"/personas/{items['User Avatars/wren.png']['id']}")["has_portrait"]

    solo = story_of(api, items[SOLO])
    prompt = prompt_for(solo, items[MIRA])
    for text in "ferry is green", "coast is flat", "bowline", "A smuggler", "cove is deep":
        assert text in prompt
    assert "stale copy" not in prompt
    assert [solo.get("/settings")[key] for key in ("lore_scan_depth", "lore_percent")] == [5, 75]

    watch = story_of(api, items[GROUP_CHAT])
    first, zoe, other = (items[f"characters/{name}.png"] for name in ("Mira", "Zoë", "Mira1"))
    assert items["groups/1700.json"]["id"] == watch.id
    assert [each["id"] for each in watch.get()["cast"]] == [first["id"], zoe["id"], other["id"]]
    assert [each["present"] for each in watch.get()["cast"]] == [True, True, False]
    attached = watch.get("/settings")["lorebook_ids"]
    watch.patch("/settings", lorebook_ids=[*attached, items["worlds/Orders.json"]["id"]])
    watch.put("/presence", character_ids=[first["id"], zoe["id"], other["id"]])
    prompts = [prompt_for(watch, each) for each in (first, zoe, other)]
    assert ["Sail at dawn" in each for each in prompts] == [False, True, False]
    assert ["log is forged" in each for each in prompts] == [False, False, True]
    assert "A tired clerk" in prompts[0]

    upload = {"file": ("data.zip", zipped(files))}
    with connect_sse(api.http, "POST", "/api/v1/imports/folder", files=upload) as source:
        *progress, result = source.iter_sse()
    assert {each.event for each in progress} == {"progress"}
    assert {each["state"] for each in result.json()["items"]} == {"known"}
    assert {"secrets.json", "backups", "characters", "chats"} < {
        each["path"] for each in result.json()["skipped"]
    }
    logs = "".join(process.log_text() for process in stack.processes)
    assert SECRET not in result.data + dump_of(stack) + logs


def test_no_broken_file_stops_the_rest_and_a_mended_one_is_linked(api):
    whole = {p: data for p, data in user_folder().items() if p != GROUP_CHAT}
    broken = dict.fromkeys((FERRIES, "groups/1700.json", "settings.json"), b'{"a": ')
    broken |= {"characters/Zoë.png": b"\x89PNG", "chats/Mira/Cut.jsonl": b'{"mes": "Hel'}
    items = previewed_and_sent(api, whole | broken | {MIRA: mira(character_book=None)})
    assert {path for path, item in items.items() if item["problem"]} == broken.keys()
    assert "line 1 column 7" in items[FERRIES]["problem"]
    assert 'lorebook "Ferries"' in items[MIRA]["warnings"][0]
    assert story_of(api, items[SOLO]).texts() == ["Fares, please.", "Here."]

    items = send(api, whole)
    assert "ferry is green" in prompt_for(story_of(api, items[SOLO]), items[MIRA])
    assert changed(send(api, whole | {"settings.json": b""})) == {"settings.json": "failed"}


def test_a_changed_card_or_book_is_updated_unless_it_was_edited_here(api):
    def holding(text):
        return card_png(character_book={"entries": [{"keys": ["oar"], "content": text}]})

    own = "characters/Wren.png"
    files = {MIRA: mira(), FERRIES: world("Green."), own: holding("Ash."), SOLO: chat_file(*FERRY)}
    first = send(api, files)
    assert changed(send(api, files | {MIRA: mira(chat="Another chat")})) == {}

    newer = {MIRA: mira(description="Retired."), FERRIES: world("Red."), own: holding("Oak.")}
    items = previewed_and_sent(api, files | newer)
    assert changed(items) == dict.fromkeys(newer, "updated")
    assert [each["id"] for each in items.values()] == [each["id"] for each in first.values()]
    assert "Retired." in prompt_for(story_of(api, items[SOLO]), items[MIRA])
    assert contents(api, items[FERRIES]["id"]) == ["Red."]
    assert contents(api, api.get(f"/characters/{items[own]['id']}")["lorebook_id"]) == ["Oak."]
    assert changed(send(api, files)) == dict.fromkeys(newer, "updated")

    api.patch(f"/characters/{items[MIRA]['id']}", description="Mine.")
    api.post(f"/lorebooks/{items[FERRIES]['id']}/entries", content="Mine.")
    assert not any(each["warnings"] for each in send(api, files).values())
    items = send(api, files | {MIRA: mira(description="Lost."), FERRIES: world("Blue.")})
    assert changed(items) == {}
    assert all("Canonry's is kept" in items[path]["warnings"][0] for path in (MIRA, FERRIES))
    assert api.get(f"/characters/{items[MIRA]['id']}")["description"] == "Mine."
    assert contents(api, items[FERRIES]["id"]) == ["Green.", "Mine."]


def test_files_imported_alone_are_not_doubled_and_a_copied_character_is_another(api):
    files = {MIRA: card_png(), "characters/Mira1.png": card_png(), FERRIES: world("Green.")}
    alone = [api.ok("POST", "/imports", files={"file": (p, files[p])}) for p in (MIRA, FERRIES)]
    items = send(api, files)
    assert changed(items) == {"characters/Mira1.png": "new"}
    assert [items[MIRA]["id"], items[FERRIES]["id"]] == [each["id"] for each in alone]


def test_a_chat_that_grew_gets_only_its_new_lines_until_it_is_played_here(api):
    def holding(*lines, path=SOLO, **metadata):
        chat = chat_file(*lines, header=header(integrity="a1", **metadata))
        return {MIRA: card_png(name="Mira"), path: chat}

    story = story_of(api, send(api, holding(*FERRY))[SOLO])
    before = story.items("/messages")
    assert changed(send(api, holding(FERRY[0] | {"is_system": True}, FERRY[1], tainted=1))) == {}

    swiped = said("Mira", "Off we go.", "2025-03-02T09:00:00Z", swipes=["No.", "Off we go."])
    grown = (*FERRY, swiped, said("Pell", "Wait!"))
    assert changed(previewed_and_sent(api, holding(*grown))) == {SOLO: "updated"}
    *kept, off, wait = story.items("/messages")
    assert (kept, off["text"], len(off["alternatives"])) == (before, "Off we go.", 2)
    assert [each["id"] for each in story.get()["cast"]] == [off["speaker_id"], wait["speaker_id"]]
    assert len(story.items("/sessions")) == 2
    story.assert_rebuilds()

    renamed = "chats/Mira/Renamed.jsonl"
    grown += (said("Pell", "Thanks."),)
    assert send(api, holding(*grown, path=renamed))[renamed]["id"] == story.id
    branch = holding(*grown, path=renamed) | holding(*grown, path="chats/Mira/Branch.jsonl")
    assert changed(send(api, branch)) == {"chats/Mira/Branch.jsonl": "new"}

    (warning,) = send(api, holding(said("Mira", "Tickets."), *grown[1:]))[SOLO]["warnings"]
    assert "Earlier messages have changed" in warning
    story.say("Played here.")
    (warning,) = send(api, holding(*grown, said("Wren", "Played there.")))[SOLO]["warnings"]
    assert "both in SillyTavern and in Canonry" in warning
    assert story.texts()[-3:] == ["Wait!", "Thanks.", "Played here."]


def test_new_lines_are_witnessed_and_rated_as_the_first_were(api, model):
    model.on_rating = lambda asked: {"content": "", "rating": "R" if "GORE" in asked.text else "G"}
    api.connect(model)
    tam, kit = api.user("Tam", rating_cap="R", cap_enforced=True), api.user("Kit", "child")
    files = {p: data for p, data in user_folder().items() if p.startswith(("char", "group"))}
    item = send(tam, files)[GROUP_CHAT]
    assert item["problem"] is None
    wait_until(lambda: tam.items("/stories"))
    story = story_of(tam, item)
    story.put(f"/players/{kit.id}")
    wait_until(lambda: kit.items("/stories"))

    files[GROUP_CHAT] = b"\n".join([files[GROUP_CHAT], json.dumps(said("Wren", "GORE.")).encode()])
    assert send(tam, files)[GROUP_CHAT]["state"] == "updated"
    assert story.played_by(kit).refused("GET", "/messages")["code"] == "story_not_cleared"
    story.delete(f"/players/{kit.id}")
    wait_until(lambda: tam.items("/stories"))
    first, _, added = story.items("/messages")
    assert added["witnesses"] == first["witnesses"]


def test_nothing_that_was_deleted_or_erased_comes_back(api):
    files = user_folder() | {"chats/Zoë/A.jsonl": chat_file(said("Zoë", "The heron."), *FERRY)}
    items = send(api, files)
    api.delete(f"/characters/{items[MIRA]['id']}")
    api.delete(f"/lorebooks/{items[FERRIES]['id']}")
    api.delete(f"/personas/{items['User Avatars/sly.png']['id']}")
    api.delete(f"/stories/{items[SOLO]['id']}")
    api.post(f"/stories/{items[GROUP_CHAT]['id']}/erase")
    story = story_of(api, items["chats/Zoë/A.jsonl"])
    story.on(story.items("/messages")[0], "erase")

    def shelves():
        kinds = "characters", "lorebooks", "personas", "stories"
        return [[each["id"] for each in api.items(f"/{kind}")] for kind in kinds]

    before = shelves()
    assert (
        changed(send(api, files | {MIRA: mira(description="Back."), FERRIES: world("Red.")})) == {}
    )
    assert shelves() == before
    assert "heron" not in json.dumps(story.texts())


def test_not_even_a_short_chat_of_a_folder_goes_to_a_public_host_unasked(api, model):
    # This spelling reaches the loopback address, but is not written as a local one.
    url = model.url.replace("127.0.0.1", "127.1")
    provider = api.post("/providers", name="Hosted", kind="openai", base_url=f"{url}/v1")
    api.put("/routes/narrate", provider_id=provider["id"], model="test-model")
    model.requests.clear()  # It was asked for its list of models.
    story = api.story_at(api.get(f"/stories/{send(api, user_folder())[SOLO]['id']}"))
    story.settle()
    assert (story.get("/backlog")["state"], model.requests) == ("needs_approval", [])
    story.post("/backlog/approve")
    story.settle()
    assert story.get("/backlog")["state"] == "done"


def test_the_route_for_any_file_takes_a_folder_too(api):
    files = user_folder() | {"characters/Cut.png": b"\x89PNG\r\n\x1a\n"}
    answer = api.ok("POST", "/imports", files={"file": ("data.zip", zipped(files, "data/me/"))})
    assert (answer["kind"], answer["name"].count("1 failed")) == ("folder", 1)
    assert any(each.startswith("characters/Cut.png: ") for each in answer["warnings"])
    assert changed(send(api, files)) == {"characters/Cut.png": "failed"}
