"""Writing, keeping, moving and starting scenarios."""

import json
import tomllib

import pytest

from tests.support.facts import narrations

SECRET = "Odile drowned the ferryman."
FAIR = {
    "id": "fair",
    "name": "A day at the fair",
    "guidance": "Keep it bright.",
    "play": "choices",
    "parts": [
        {"kind": "ledger", "id": "money", "name": "Money", "start": {"coins": 10}},
        {"kind": "board", "id": "stalls", "name": "Stalls", "states": ["unseen", "seen"]},
    ],
}
FERRY = {
    "type": "free-form",
    "title": "The last ferry",
    "premise": "{{user}} must cross before dawn.",
    "opening": "Fog. {{char}} lifts a lamp toward {{user}}.",
    "narrator_leads": True,
    "people": [
        {"name": "Odile", "profile": "{{char}} distrusts {{user}}.", "cast": "present"},
        {"name": "Bram", "cast": "away"},
        {"name": "The toll keeper"},
    ],
    "lore": [{"name": "River", "keys": ["river"], "text": "The river runs uphill at night."}],
    "secrets": [{"name": "The ferryman", "text": SECRET, "known_by": ["Odile"]}],
}


def start(api, scenario, *cast):
    body = {"scenario_id": scenario["id"], "character_ids": cast, "persona": {"name": "Wren"}}
    return api.story_at(api.post("/stories", title="A test", **body))


def upload(api, content):
    return api.ok("POST", "/imports", files={"file": ("file.txt", content)})


def whole(api, scenario):
    return api.get(f"/scenarios/{scenario['id']}", spoilers=True)


def test_a_title_and_a_premise_are_enough_for_every_type(api, story):
    types = api.items("/scenario-types")
    assert types[0]["id"] == "free-form"
    secrets = [{"text": SECRET, "known_by": None}, {"text": SECRET, "known_by": [story["Mira"]]}]
    for kind in types:
        made = api.post("/scenarios", type=kind["id"], title="A", premise="B", secrets=secrets)
        assert (made["parts"], made["revision"], kind["own"]) == (kind["parts"], 1, False)
        assert len({each["id"] for each in made["secrets"]}) == 2
        assert SECRET not in json.dumps(made)


def test_a_users_type_is_theirs_alone_and_its_scenarios_outlive_it(api):
    other = api.user("Other")
    assert api.post("/scenario-types", **FAIR)["own"]
    document = {"type": "fair", "title": "A", "premise": "B", "money": {"start": {"coins": 30}}}
    made = api.post("/scenarios", **document, stalls=["Coconuts"])
    money, stalls = made["parts"]
    assert (money["start"], stalls["items"][0]["name"]) == ({"coins": 30}, "Coconuts")
    assert (made["guidance"], made["play"]) == ("Keep it bright.", "choices")
    assert "`$.type`" in other.refused("POST", "/scenarios", document)["detail"]
    taken = api.refused("POST", "/scenario-types", FAIR | {"id": "free-form"})
    assert taken["code"] == "built_in_type"

    api.post("/scenario-types", **api.items("/scenario-types")[-1] | {"name": "Fête"})
    assert [each["name"] for each in api.items("/scenario-types") if each["own"]] == ["Fête"]
    api.delete("/scenario-types/fair")
    assert api.refused("POST", "/scenarios", document)["status"] == 400
    edited = api.put(f"/scenarios/{made['id']}", **whole(api, made) | {"title": "C"})
    assert (edited["revision"], edited["parts"]) == (2, made["parts"])


def test_an_edit_keeps_secrets_and_reaches_no_story_under_way(api):
    made = api.post("/scenarios", **FERRY)
    story, path, read = start(api, made), f"/scenarios/{made['id']}", whole(api, made)
    assert api.refused("PUT", path, api.get(path))["code"] == "spoilers_missing"
    assert api.put(path, **read)["revision"] == 1

    (secret,) = read["secrets"]
    api.put(path, **read | {"secrets": [{"text": "New."}, secret | {"text": "Bram did."}]})
    new, kept = whole(api, made)["secrets"]
    assert new["id"] != kept["id"] == secret["id"]
    assert api.refused("PUT", path, read)["status"] == 409
    assert [each["text"] for each in story.get("/world", spoilers=True)["secrets"]] == [SECRET]


def test_the_list_is_searched_without_its_secrets_and_a_deletion_is_undone(api):
    made = api.post("/scenarios", **FERRY)
    api.post("/scenarios", type="duel", title="Pistols", premise="At dawn.", parts=[])

    def titles(**params):
        return [each["title"] for each in api.items("/scenarios", **params)]

    assert titles(search="DAWN") == ["Pistols", "The last ferry"]
    assert titles(search="dawn last") == titles(type="free-form") == ["The last ferry"]
    assert titles(search="drowned") == []
    api.delete(f"/scenarios/{made['id']}")
    assert (titles(), titles(deleted=True)) == (["Pistols"], ["The last ferry"])
    api.post(f"/scenarios/{made['id']}/restore")
    assert len(titles()) == 2


@pytest.mark.parametrize(("file_format", "parse"), [("toml", tomllib.loads), ("json", json.loads)])
def test_an_export_is_the_same_scenario_to_someone_without_its_type(api, file_format, parse):
    api.post("/scenario-types", **FAIR)
    mira = api.post("/characters", name="Mira")
    document = FERRY | {"type": "fair", "premise": 'Two\nlines, "é"', "play": "actions"}
    made = api.post(
        "/scenarios", **document | {"secrets": [{"text": "x", "known_by": [mira["id"]]}]}
    )
    file = api.send("GET", f"/scenarios/{made['id']}/export", params={"format": file_format})
    written = parse(file.text)
    assert written["secrets"] == [{"text": "x", "known_by": ["Mira"]}]
    assert written["parts"] == FAIR["parts"]

    for user in api, api.user("Other"):
        imported = upload(user, file.content)
        assert (imported["kind"], imported["warnings"]) == ("scenario", [])
        theirs, mine = whole(user, imported), whole(api, made)
        assert {field for field in mine if mine[field] != theirs[field]} == {"id", "secrets"}
        assert upload(user, file.content)["id"] == imported["id"]


def test_a_bad_file_is_refused_with_the_path_of_its_field(api):
    head = 'type = "free-form"\ntitle = "A"\npremise = "B"\n[[parts]]\nid = "heat"\nname = "Heat"\n'
    for rest, cause in [
        ('kind = "gauge"', "`$.parts[0].kind`"),
        ('kind = "meter"\nleast = 5\nmost = 1', "`$.parts[0].most`"),
        ('kind = "meter', "The TOML is broken"),
    ]:
        problem = api.refused("POST", "/imports", files={"file": (head + rest).encode()})
        assert (problem["status"], cause in problem["detail"]) == (400, True), problem
    assert api.items("/scenarios") == []


def test_a_scenario_brings_its_cast_its_opening_and_its_lore(api, model):
    api.connect(model)
    made = api.post("/scenarios", **FERRY)
    story = start(api, made)
    shown = story.get()
    assert [(m["name"], m["present"]) for m in shown["cast"]] == [("Odile", True), ("Bram", False)]
    (opening,) = story.items("/messages")
    assert (opening["speaker_id"], opening["text"]) == (
        "narrator",
        "Fog. Odile lifts a lamp toward Wren.",
    )
    assert story["Bram"] not in opening["witnesses"]

    assert story.turn("I look at the river.")["reply"]["speaker_id"] == "narrator"
    told = narrations(model)[-1].text
    assert "Wren must cross before dawn." in told
    assert "runs uphill" in told
    assert SECRET not in told
    story.turn("And you?", "Odile")
    assert SECRET in narrations(model)[-1].text
    story.settle()
    story.assert_rebuilds()

    again = start(api, made).get()
    assert (again["cast"], again["settings"]) == (shown["cast"], shown["settings"])
    assert (len(api.items("/characters")), len(api.items("/lorebooks"))) == (2, 1)


def test_ones_own_character_takes_the_part_of_the_same_name(api):
    odile = api.post("/characters", name="odile", first_message="Aboard, {{user}}.")
    story = start(api, api.post("/scenarios", **FERRY), odile["id"])
    assert [each["name"] for each in story.get()["cast"]] == ["odile", "Bram"]
    _, greeting = story.items("/messages")[0]["alternatives"]
    assert story.get(f"/messages/{greeting}")["text"] == "Aboard, Wren."

    empty = api.post("/scenarios", type="free-form", title="A", premise="B")
    refused = api.refused("POST", "/stories", {"title": "A", "scenario_id": empty["id"]})
    assert refused["code"] == "no_cast"


def test_a_story_under_way_is_given_a_scenario_once(api, story):
    early = story.turn("Hello.")["message"]
    story.post("/scenario", scenario_id=api.post("/scenarios", **FERRY)["id"])
    assert [each["name"] for each in story.get()["cast"]] == ["Mira", "Odile", "Bram"]
    assert story.texts()[-1] == "Fog. Mira lifts a lamp toward Wren."
    assert story.refused("POST", "/scenario", {})["code"] == "has_scenario"

    for each in story, story.fork(early):
        each.turn("On we go.")
        each.settle()
        assert each.get("/world")["title"] == "The last ferry"
        each.assert_rebuilds()

    plain = api.story("Ada")
    assert plain.post("/scenario")["scenario"]["type"] == "free-form"
    assert plain.get("/world")["parts"] == []


def test_a_child_plays_a_bundled_scenario_and_has_one_copy_of_it(api):
    child, gallery = api.user("Kit", "child"), api.items("/scenarios/bundled")
    assert [each["type"] for each in gallery] == [e["id"] for e in api.items("/scenario-types")]
    taken = child.post("/scenarios/bundled/mystery")
    assert child.post("/scenarios/bundled/mystery") == taken
    assert start(child, taken).get("/world")["title"] == taken["title"]
    for secret in whole(child, taken)["secrets"]:
        assert secret["text"] not in str([gallery, taken])
    assert api.items("/scenarios") == []
