from canonry_api.mcp.catalog import TOOLS
from tests.mcp_server.agent import SOUND, over_http
from tests.support.facts import fact, narrations, proposing, scene, thread
from tests.support.model_scripts import Hold, Reply
from tests.support.worlds import Game

LOOKING = [name for name, tool in TOOLS.items() if "viewpoint" in tool.input_schema["properties"]]


async def all_shown_to(agent, story, viewpoint):
    shown = {
        name: await getattr(agent, name)(**SOUND.get(name, {}) | {"viewpoint": viewpoint})
        for name in LOOKING
    }
    shown["prompt"] = await agent.prompt(viewpoint=viewpoint)
    shown["resource"] = await agent.read(f"{story.id}?viewpoint={viewpoint}")
    return shown


async def test_nothing_that_a_character_is_shown_changes_with_what_they_did_not_witness(
    stack, api, model
):
    api.connect(model)
    cast = [api.post("/characters", name=name)["id"] for name in ("Mira", "Bram")]
    secret = {"text": "Mira poisoned the ferryman.", "known_by": ["Mira"]}
    story = Game.of(api, model, cast, secrets=[secret])
    model.on_structured = proposing(
        fact("I stole the opal", "Wren", "Wren stole the opal.", "the opal"),
        scene("The opal is on the table", "object", "the opal"),
        thread("I will give you the opal", "promise", "Wren will give Mira the opal."),
    )
    model.replies.append(Reply("An opal", hold := Hold(), "!"))
    story.say("Good evening.")
    story.settle()

    async with over_http(stack.url, stack.token) as anywhere:
        agent = anywhere.at(story)
        before = await all_shown_to(agent, story, "Bram")
        whisper = "I stole the opal. The opal is on the table. I will give you the opal."
        await agent.remember(text="The opal is cursed.", visible_to=["Mira"])
        await agent.take_turn(text=whisper, audience=["Mira"], wait_seconds=0)
        await hold.reached
        assert await agent.status(viewpoint="Bram", wait_seconds=600) == before["status"]
        assert (await agent.status(viewpoint="Mira"))["turn"] == {"state": "running"}
        hold.release()
        await agent.status(wait_seconds=30)
        story.join("Pell", present=False)
        story.settle()

        assert await all_shown_to(agent, story, "Bram") == before
        miras = await all_shown_to(agent, story, "Mira")
        players = [
            await agent.inspect(kind="character", id="Mira"),
            await agent.report(),
            await agent.handoff(),
        ]
        for name in TOOLS.keys() - {"list_stories", *LOOKING}:
            problem = await agent.refused(name, viewpoint="Bram", **SOUND.get(name, {}))
            assert "unknown field `viewpoint`" in problem["detail"]

    assert [name for name, shown in miras.items() if "opal" not in str(shown)] == []
    assert all("opal" in str(miras["status"][part]) for part in ("scene", "threads", "messages"))
    assert secret["text"] in narrations(model)[0].text
    assert "poisoned" not in str([miras, players])
