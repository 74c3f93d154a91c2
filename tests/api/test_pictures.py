import io

from PIL import Image

from tests.support.archives import archive_of, digest, import_archive, members, with_rows
from tests.support.cards import plain_png, zipped
from tests.support.facts import fact, proposing, scene, stalling_once
from tests.support.model_server import Hold
from tests.support.picture_server import MODEL, Raw, draw, ended
from tests.support.stack import dump_of
from tests.support.waiting import wait_until
from tests.support.worlds import Game, change


def shown(story, **looking):
    return [each["id"] for each in story.items("/pictures", **looking)]


def image(story, picture, **looking):
    return story.send("GET", f"/pictures/{picture['id']}/image", params=looking)


def prompt_of(story, message):
    return story.get(f"/messages/{message['id']}/picture-prompt")["prompt"]


def test_a_picture_of_message_10_asked_for_at_60_shows_that_moment(api, model, easel):
    lines = {
        5: "Mira has a scar on her chin.",
        9: "Mira puts on a red dress.",
        10: "Mira lifts the lamp.",
        40: "Mira has a tattoo of a heron.",
        50: "Mira puts on a blue gown.",
    }
    model.on_structured = proposing(
        fact(lines[5], "Mira", lines[5], "a scar on her chin"),
        fact(lines[40], "Mira", lines[40], "a tattoo of a heron"),
        scene(lines[9], "wears", "a red dress", "Mira"),
        scene(lines[50], "wears", "a blue gown", "Mira"),
    )
    api.connect(model)
    easel.connect(api, "openrouter")
    story = api.story("Mira", description="{{char}} has grey eyes and wears a green tunic.")
    said = {}
    for number in range(1, 61):
        if number == 30:
            story.join("Dara")
        said[number] = story.say(lines.get(number, f"Time passes, {number}."))
    story.patch("/settings", picture_style="A woodcut")
    story.settle()
    assert story.scene() == ["a red dress", "a blue gown"]
    calls = len(model.requests)

    late, early = draw(story, said[60]), draw(story, said[10])
    now, then = (each.fields["prompt"] for each in easel.asked)
    assert then == early["prompt"] == prompt_of(story, said[10])
    for words in "A woodcut", "red dress", "grey eyes", "scar", "Wren", "lifts the lamp":
        assert words in then
    for words in "blue", "Dara", "tattoo", "green":
        assert words not in then
    assert [words in now for words in ("blue gown", "Dara", "tattoo", "red")] == [1, 1, 1, 0]
    assert (early["reference_ids"], easel.asked[1].references) == ([], [])
    assert (shown(story), len(model.requests)) == ([early["id"], late["id"]], calls)

    paid = [each for each in story.items("/calls") if each["purpose"] == "picture"]
    assert [(each["model"], each["cost"]) for each in paid] == [(MODEL, 0.04)] * 2
    *_, call, made = story.get(f"/messages/{said[10]['id']}/turn")["steps"]
    assert (call["call"]["cost"], made["kind"], made["text"]) == (0.04, "picture", then)
    assert "Pictures" in story.send("GET", "/report", params={"format": "md"}).text


def test_a_prompt_has_the_world_then_and_no_secret_or_whisper(api, model, easel):
    api.connect(model)
    easel.connect(api)
    ana = {"name": "Ana", "cast": "present", "looks": "Ash-pale", "wearing": "a grey coat"}
    game = Game.of(
        api,
        model,
        people=[ana, {"name": "Bram", "looks": "Huge"}, {"name": "Cole", "looks": "Tiny"}],
        places=[{"name": "The mill", "description": "Flour hangs in the air."}],
        start_place="The mill",
        secrets=[{"text": "Ana has a pirate's tattoo.", "known_by": ["Ana"]}],
    )
    first = game.play("Hello.", "Bram nods.")["reply"]
    cloak = change("people", "Ana", field="wearing", to="a red cloak")
    game.play("Hurry.", ("Ana puts on a red cloak.", cloak))
    model.on_structured = proposing(scene("I wear a silver mask", "wears", "silver mask", "Wren"))
    whisper = game.say("I wear a silver mask.", audience=[game["Ana"]])
    last = game.say("We wait.")
    game.settle()
    then, now = prompt_of(game, first), prompt_of(game, last)
    for words in "Flour hangs", "Ash-pale", "grey coat", "Bram: Huge":
        assert words in then
    assert ("red cloak" in now, "grey coat" in now) == (True, False)
    assert "wearing silver mask" in prompt_of(game, whisper)
    for words in "tattoo", "Cole", "mask":
        assert words not in then + now


def test_a_picture_follows_its_message_and_is_erased_with_it(api, story, easel, stack):
    easel.connect(api)
    api.ok("PUT", f"/characters/{story['Mira']}/portrait", files={"file": plain_png()})
    opening, zeppelin = story.say("A quiet start."), story.say("A zeppelin lands.")
    reply = story.turn("Look.")["reply"]
    first = draw(story, zeppelin)
    second = draw(story, reply, prompt="Two people <b>stare</b>.")
    apart = draw(story, opening, prompt="A zeppelin, far off.")
    served = image(story, first)
    assert Image.open(io.BytesIO(served.content)).format == "WEBP"
    assert served.headers["content-type"] == "image/webp"
    assert served.headers["x-content-type-options"] == "nosniff"
    portrait = api.send("GET", f"/characters/{story['Mira']}/portrait").content
    assert easel.asked[1].references == [portrait, served.content]
    assert [each["reference_ids"] for each in (second, apart)] == [[first["id"]], []]
    everything = [apart["id"], first["id"], second["id"]]

    story.on(reply, "regenerate")
    assert shown(story) == everything[:2]
    story.on(reply, "select")
    story.edit(reply, "The storey goes on.")
    removal = story.delete(f"/pictures/{first['id']}")
    assert (shown(story), image(story, first).status_code) == (everything[::2], 404)
    story.post(f"/actions/{removal['id']}/undo")
    story.assert_rebuilds()
    fork = story.fork(zeppelin)
    assert (shown(story), shown(fork)) == (everything, everything[:2])
    assert image(fork, first).content == served.content

    story.settle()
    archive, other = archive_of(story), api.user("Other")
    assert image(story.played_by(other), first).status_code == 404
    copy = import_archive(other, archive)
    assert (digest(copy), copy.items("/pictures")) == (digest(story), story.items("/pictures"))
    assert image(copy, first).content == served.content
    files, name = members(archive), f"pictures/{first['id']}.webp"

    def forge(rows):
        made = next(row for row in rows if row["type"] == "picture.made")
        made["payload"]["reference_ids"] = [second["id"]]

    for damaged, cause in [
        (zipped(files | {name: b"RIFF<script>"}), "not the WebP picture"),
        (zipped({key: data for key, data in files.items() if key != name}), "does not have"),
        (with_rows(archive, "log.jsonl", forge), "not made before it"),
    ]:
        assert cause in other.refused("POST", "/imports", files={"file": damaged})["detail"]
    other.post(f"/stories/{copy.id}/erase")

    easel.script.append(Raw(500, {"error": "No zeppelin today."}))
    assert draw(story, reply, prompt="Under the zeppelin.")["state"] == "failed"
    assert story.get(f"/messages/{zeppelin['id']}/erasure")["pictures"] == 2
    story.on(zeppelin, "erase")
    for each in story, fork:
        made = [(p["id"], p["prompt"]) for p in each.items("/pictures") if p["state"] == "done"]
        assert made == [(apart["id"], "")]
        each.assert_rebuilds()
    assert [row["id"] for row in stack.sql("SELECT id FROM picture_files")] == [apart["id"]] * 2
    assert "zeppelin" not in dump_of(stack)
    assert shown(import_archive(other, archive_of(story))) == [apart["id"]]


def test_a_character_sees_only_the_pictures_of_what_they_heard(api, easel):
    easel.connect(api)
    story = api.story("Mira", "Dara")
    whisper, aloud = story.say("Psst.", audience=[story["Mira"]]), story.say("Hello, all.")
    private, public = draw(story, whisper), draw(story, aloud)
    assert ("Dara" in private["prompt"], public["reference_ids"]) == (False, [])
    (seen,) = story.items("/pictures", viewpoint=story["Dara"])
    assert (seen["id"], seen["prompt"]) == (public["id"], None)
    assert image(story, private, viewpoint=story["Dara"]).status_code == 404
    assert image(story, private, viewpoint=story["Mira"]).status_code == 200
    assert shown(story, as_of=whisper["id"]) == [private["id"]]


def test_every_few_replies_get_a_picture_once_they_have_been_read(api, story, model, easel):
    easel.connect(api, "automatic1111")
    easel.connect(api, "venice", to=story)
    story.patch("/settings", picture_every=2)
    story.turn("One.")
    story.settle()
    line, reading = "Mira puts on a red dress.", Hold()
    model.on_structured = stalling_once(reading, scene(line, "wears", "a red dress", "Mira"))
    model.replies.append(line)
    second = story.turn("Two.")["reply"]
    wait_until(lambda: any(job["state"] == "backing_off" for job in story.items("/jobs")))
    reading.release()
    story.turn("Three.")
    story.settle()
    (picture,) = story.items("/pictures")
    assert (picture["message_id"], easel.asked[0].path) == (second["id"], "/api/v1/image/generate")
    assert "wearing a red dress" in picture["prompt"]
    assert [c["cost"] for c in story.items("/calls") if c["purpose"] == "picture"] == [0.01]
    fork = story.fork(second)
    fork.settle()
    assert (len(easel.asked), fork.get("/picture-terms")["price"]) == (1, 0.01)


def test_a_local_servers_progress_is_shown_and_a_turn_does_not_wait_for_it(api, story, easel):
    easel.connect(api, "automatic1111")
    easel.script.append(hold := Hold())
    picture = story.on(story.say("A heron."), "pictures")
    hold.reached.wait()
    story.turn("Meanwhile.")
    wait_until(lambda: story.items("/pictures")[0]["progress"] == 0.4)
    hold.release()
    assert (ended(story, picture)["state"], len(easel.asked)) == ("done", 1)


def test_a_child_gets_only_what_a_safe_mode_made(api, story, model, easel):
    message, kit = story.say("A heron."), api.user("Kit", "child")
    order = "POST", f"/messages/{message['id']}/pictures", {}
    assert story.refused(*order)["code"] == "no_picture_route"
    easel.connect(api)
    unsafe, later = draw(story, message), story.say("Another heron.")
    story.put(f"/players/{kit.id}")
    story.settle()
    theirs, own = story.played_by(kit), f"/characters/{kit.post('/characters', name='Pip')['id']}"
    assert (shown(theirs), image(theirs, unsafe).status_code) == ([], 404)
    assert "picture" not in [
        s["kind"] for s in theirs.get(f"/messages/{message['id']}/turn")["steps"]
    ]
    for refused in (
        story.refused(*order),
        kit.refused("POST", f"{own}/new-portrait", {}),
        api.refused("POST", f"/characters/{story['Mira']}/new-portrait", {}),
    ):
        assert refused["code"] == "safe_mode_needed"

    easel.connect(api, has_safe_mode=True)
    safe = draw(theirs, later)
    assert (shown(theirs), safe["reference_ids"]) == ([safe["id"]], [])
    kit.post(f"{own}/new-portrait")
    for asked in easel.asked[1:]:
        assert asked.fields["moderation"] == "auto"
        assert "fit for a child" in asked.fields["prompt"]
    easel.script.append(Raw(500, {"error": "GORE"}))
    assert "GORE" in draw(story, later)["failure"]["detail"]
    model.on_rating = lambda _: {"content": "gore", "rating": "R"}
    assert draw(story, later, prompt="GORE")["failure"]["code"] == "over_rating"
    assert ("GORE" in str(theirs.items("/pictures")), len(easel.asked)) == (False, 4)


def test_a_generated_portrait_is_offered_before_it_replaces_one(api, easel, stack):
    service = easel.connect(api, "openrouter", api_key="a-secret-key")
    mira = api.post("/characters", name="Mira", description="She has grey eyes. She hates tax.")
    at, once = f"/characters/{mira['id']}", {"headers": {"Idempotency-Key": "one"}}
    made, again = (api.ok("POST", f"{at}/new-portrait", {}, **once) for _ in range(2))
    (asked,) = easel.asked
    assert (made, made["cost"], asked.authorization) == (again, 0.04, "Bearer a-secret-key")
    assert ("grey eyes" in asked.fields["prompt"], "tax" in asked.fields["prompt"]) == (True, False)
    offered = api.send("GET", f"{at}/new-portrait").content
    assert not api.get(at)["has_portrait"]
    api.post(f"{at}/new-portrait/accept")
    assert api.send("GET", f"{at}/portrait").content == offered

    assert "a-secret-key" not in dump_of(stack) + str(api.items("/picture-services"))
    for body, code in [
        ({"base_url": "http://localhost:1"}, "key_needed_again"),
        ({"has_safe_mode": True}, "no_safe_mode"),
    ]:
        assert api.refused("PATCH", f"/picture-services/{service['id']}", body)["code"] == code


def test_a_failure_or_a_killed_worker_shows_its_cause_and_only_retry_sends_again(own_stack, easel):
    stack, api = own_stack(lease_seconds=2, max_picture_seconds=2, max_picture_bytes=1_000)
    easel.connect(api)
    story, hold = api.story(), Hold()
    message = story.say("A heron.")
    for prompt, code in (" ", "empty_prompt"), ("x" * 4_001, "prompt_too_long"):
        path = f"/messages/{message['id']}/pictures"
        assert story.refused("POST", path, {"prompt": prompt})["code"] == code

    easel.script.append(hold)
    picture = story.on(message, "pictures", prompt="My own words.")
    retry = f"/pictures/{picture['id']}/retry"
    hold.reached.wait()
    stack.worker.kill()
    assert story.refused("POST", retry, {})["code"] == "picture_not_failed"
    stack.worker.start()
    assert (ended(story, picture)["failure"]["code"], len(easel.asked)) == ("interrupted", 1)

    failures = [
        (Raw(400, {"error": {"code": "moderation_blocked", "message": "Not that."}}), "Not that."),
        (Hold(), "CANONRY_MAX_PICTURE_SECONDS"),
        (b"<svg onload=alert(1)>", "not a PNG"),
        (bytes(1_001), "CANONRY_MAX_PICTURE_BYTES"),
    ]
    for step, cause in failures:
        easel.script.append(step)
        assert cause in ended(story, story.post(retry))["failure"]["detail"]
        story.post("/jobs/retry")
    assert ended(story, story.post(retry))["state"] == "done"
    assert [each.fields["prompt"] for each in easel.asked] == ["My own words."] * 6
    assert [each["outcome"] for each in story.items("/calls")] == [
        *("interrupted", "moderated", "model_timeout"),
        *("not_a_picture", "picture_too_large", "complete"),
    ]
