"""A story as a SillyTavern chat."""

from random import Random

from tests.support.chats import import_chat, rows_of, said

HEADER = {
    "user_name": "unused",
    "character_name": "unused",
    "chat_metadata": {"note_prompt": "Eerie.", "note_depth": 2, "summary": {"so far": "A spy."}},
}
LINES = [
    said("Mira", "Hello, {{user}}.", "March 1, 2025 6:30pm", original_avatar="m.png"),
    said("Wren", "Psst.", 1740853900000, is_system=True, force_avatar="/me.png"),
    said("System", "Night falls.", "2025-03-01@18h40m00s", extra={"type": "narrator"}),
    said(
        "Bram",
        "Aye.",
        "2025-03-02T09:00:00.000Z",
        swipes=["No.", "Aye."],
        swipe_id=1,
        extra={"reasoning": "He is a spy.", "gen_id": 2**63 + 1},
    ),
]


def exported(story, **params):
    answer = story.send("GET", "/export", params={"format": "jsonl", **params})
    assert answer.is_success, answer.text
    return answer.content


def as_played(story):
    names = {each["id"]: each["name"] for each in story.get()["cast"]} | {story["Wren"]: "Wren"}
    return [
        (
            names.get(each["speaker_id"]),
            *(each[key] for key in ("text", "hidden", "at", "session")),
            [story.get(f"/messages/{id_}")["text"] for id_ in each["alternatives"]],
        )
        for each in story.items("/messages")
    ]


def test_an_imported_chat_comes_out_as_it_went_in_but_for_what_was_changed(api):
    story = import_chat(api, *LINES, header=HEADER)
    assert rows_of(exported(story)) == [HEADER, *LINES]

    story.edit(story.items("/messages")[1], "Hush.")
    story.say("Then we walk.", by="Mira")
    story.patch("/settings", authors_note="Warm.")
    api.patch(f"/characters/{story['Bram']}", name="Bran")
    header, first, edited, _, renamed, new = rows_of(exported(story))
    assert (
        header["chat_metadata"].items()
        >= (HEADER["chat_metadata"] | {"note_prompt": "Warm."}).items()
    )
    assert (first, renamed) == (LINES[0], LINES[3] | {"name": "Bran"})
    assert edited == said("Wren", "Hush.", "2025-03-01T18:31:40.000Z", is_system=True, extra={})
    assert (new["name"], new["original_avatar"]) == ("Mira", "m.png")


def test_only_its_owner_gets_the_other_fields_of_an_imported_file(api):
    story, guest = import_chat(api, *LINES, header=HEADER), api.user("Guest")
    story.put(f"/players/{guest.id}")
    for data in exported(story.played_by(guest)), exported(story, viewpoint=story["Mira"]):
        assert b"Aye." in data
        assert b"spy" not in data
    early = exported(story, as_of=story.items("/messages")[1]["id"])
    assert rows_of(early)[1:] == LINES[:2]
    assert b"spy" not in early
    assert rows_of(exported(story, session=story.items("/sessions")[1]["id"]))[1:] == LINES[3:]


def test_a_characters_chat_has_nothing_rejected_unheard_or_erased(api):
    story = api.story("Mira", "Dara")
    story.patch("/settings", authors_note="Mira is the spy.")
    story.say("A secret.", audience=[story["Mira"]])
    reply = story.say("Rejected.", by="Mira")
    erased = story.on(reply, "alternatives", text="Erased.")
    story.on(story.on(reply, "alternatives", text="Chosen."), "select")
    story.on(erased, "erase")
    header, _, line = rows_of(exported(story))
    assert (line["swipes"], line["swipe_id"]) == (["Rejected.", "Chosen."], 1)
    assert header["chat_metadata"]["note_prompt"] == "Mira is the spy."
    header, line = rows_of(exported(story, viewpoint=story["Dara"]))
    assert (line["mes"], "swipes" in line) == ("Chosen.", False)
    assert not header["chat_metadata"]["note_prompt"]


def test_a_characters_export_names_nobody_whom_they_never_met(api):
    story = api.story("Mira")
    story.say("Farewell.", by="Mira")
    story.say("Who is there?")
    story.present()
    story.join("Dara")
    story.say("Only me.", by="Dara")
    for format in "md", "jsonl":
        for viewer, named in ("Dara", False), ("Wren", True):
            asked = {"format": format, "viewpoint": story[viewer]}
            text = story.send("GET", "/export", params=asked).text
            assert ("Dara" in text, "Mira" in text) == (True, named)


def test_a_random_story_survives_export_and_import(api, stack):
    chance, at = Random(7), 1_740_000_000_000
    words = ["*", '"', "\\", "\n", "\r\n", "\u2028", "灯台", "🕯", " ", "null", "{", "é"]
    lines = []
    for _ in range(25):
        at += chance.choice([0, 1, 60_000, 7 * 3_600_000])
        swipes = [
            "x" + "".join(chance.choices(words, k=4)) for _ in range(chance.choice([1, 1, 3]))
        ]
        name, chosen = chance.choice(["Wren", "Mira", "Bram", "N"]), chance.randrange(len(swipes))
        more = {"is_system": chance.random() < 0.3, "swipes": swipes, "swipe_id": chosen}
        extra = {"type": "narrator"} if name == "N" else {}
        lines.append(said(name, swipes[chosen], at, extra=extra, **more))
    story = import_chat(api, *lines, header=HEADER)
    played = as_played(story)
    assert [each[1] for each in played] == [each["mes"] for each in lines]
    stack.sql("DELETE FROM story_files")  # So that it is written from the log alone.
    again = import_chat(api, exported(story).decode(), header=None)
    assert as_played(again) == played
    assert again.get("/settings") == story.get("/settings")
    assert again.get()["cast"] == story.get()["cast"]
