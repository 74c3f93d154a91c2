"""Stories as wholes."""

from datetime import datetime
from typing import Annotated

from litestar import Router, delete, get, patch, post
from litestar.params import FromPath, JSONBody, QueryParameter
from msgspec import Meta, Struct

from canonry_api.http.bodies import Body, Name, as_name, given, shown_as
from canonry_api.http.callers import TheCaller, TheStory
from canonry_api.http.looking import TheLook
from canonry_api.http.pages import Page, ThePage, page_of
from canonry_api.routes.answers import Turn, show_turn
from canonry_api.routes.people import Deleted, LorebookIds
from canonry_api.routes.personas import NewPersona, Persona, card_of
from canonry_domain.characters.card import DEFAULT_PERSONA
from canonry_domain.company.decide import MAX_CAST
from canonry_domain.lore.rules import MAX_SCAN_DEPTH
from canonry_domain.problems import Invalid
from canonry_domain.ratings import Intensity, Rating
from canonry_domain.scenarios.scenario import Play
from canonry_domain.stories.story import MAX_LORE_PERCENT, ForkPoint, StorySettings, Verifier
from canonry_engine.stories import opening, overviews, settings, shelf


class NewStory(Body):
    title: Name
    character_ids: Annotated[
        tuple[str, ...],
        Meta(max_length=MAX_CAST, description="It may be empty if the scenario has a cast."),
    ] = ()
    persona: NewPersona | None = None
    persona_id: Annotated[str, Meta(description="In place of `persona`.")] | None = None
    lorebook_ids: LorebookIds | None = None
    scenario_id: str | None = None


class StoryChange(Body):
    title: Name


class Fork(Body):
    message_id: str
    title: Name | None = None


Hour = Annotated[int, Meta(ge=0, le=23)]


class SettingsChange(Body):
    narrator: bool | None = None
    narrator_leads: bool | None = None
    play: Play | None = None
    authors_note: Annotated[str, Meta(description="An empty one removes it.")] | None = None
    authors_note_depth: Annotated[int, Meta(ge=0, le=10_000)] | None = None
    planner: bool | None = None
    verifier: Verifier | None = None
    development: bool | None = None
    proactive: bool | None = None
    proactive_idle_hours: Annotated[float, Meta(gt=0, le=10_000)] | None = None
    proactive_daily_cap: Annotated[int, Meta(ge=1, le=24)] | None = None
    quiet_from: Hour | None = None
    quiet_until: Hour | None = None
    time_zone: Annotated[str, Meta(description="Such as Europe/Lisbon.")] | None = None
    rating: Rating | None = None
    intensity: Intensity | None = None
    intensity_note: Annotated[str, Meta(description="An empty one is the usual one.")] | None = None
    lorebook_ids: LorebookIds | None = None
    lore_scan_depth: Annotated[int, Meta(ge=0, le=MAX_SCAN_DEPTH)] | None = None
    lore_percent: Annotated[int, Meta(ge=0, le=MAX_LORE_PERCENT)] | None = None
    lore_in_notes: bool | None = None
    front_end_memory_tokens: Annotated[int, Meta(ge=0, le=1_000_000)] | None = None
    picture_every: Annotated[int, Meta(ge=0, le=1_000)] | None = None
    picture_style: Annotated[str, Meta(max_length=300)] | None = None


class CastMember(Struct):
    id: str
    name: str
    revision: int
    has_portrait: bool
    present: bool


class StoryScenario(Struct):
    scenario_id: Annotated[str, Meta(description="What it was copied from.")] | None
    type: str
    title: str


class Story(Struct, kw_only=True):
    id: str
    owner_id: str
    title: str
    cast: list[CastMember]
    former_cast: Annotated[list[CastMember], Meta(description="Gone, or on another branch.")]
    persona: Persona
    settings: StorySettings
    scenario: StoryScenario | None
    version: int
    pending_jobs: int
    failed_jobs: int
    played_at: datetime
    length: Annotated[int, Meta(description="Messages on the timeline, deleted ones included.")]
    last_message_id: str | None
    forked_from: ForkPoint | None
    demo: bool
    last_turn: Turn | None


def show(overview: overviews.Overview) -> Story:
    story, company, pictured = overview.story, overview.company, overview.with_portraits
    members = {
        each.id: CastMember(
            each.id, each.name, each.revision, each.id in pictured, each.id in company.present
        )
        for each in story.characters
    }
    cast = [members.pop(each.id) for each in company.cast]
    return Story(
        id=overview.id,
        owner_id=overview.owner_id,
        title=story.title,
        cast=cast,
        former_cast=list(members.values()),
        settings=story.settings,
        scenario=shown_as(StoryScenario)(story.scenario) if story.scenario else None,
        persona=Persona(
            id=story.persona.id,
            name=story.persona.name,
            description=overview.persona.description,
            revision=story.persona.revision,
            has_portrait=story.persona.id in pictured,
            lorebook_ids=overview.persona.lorebook_ids,
        ),
        version=story.version,
        pending_jobs=overview.pending_jobs,
        failed_jobs=overview.failed_jobs,
        played_at=overview.played_at,
        length=story.length,
        last_message_id=story.head_id,
        forked_from=story.forked_from,
        demo=story.demo,
        last_turn=show_turn(overview.last_turn) if overview.last_turn else None,
    )


@post("/stories")
async def create_story(caller: TheCaller, data: JSONBody[NewStory]) -> Story:
    """It opens with the scenario's opening, or the first character's greeting."""
    if not (data.character_ids or data.scenario_id):
        raise Invalid("invalid_request", "`character_ids` is empty. Give one, or a `scenario_id`.")
    if data.persona and data.persona_id is not None:
        raise Invalid("invalid_request", "Send `persona` or `persona_id`, not both.")
    described = card_of(data.persona or NewPersona(name=DEFAULT_PERSONA), "persona.name")
    persona = described if data.persona_id is None else data.persona_id
    title = as_name(data.title, "title")
    return show(
        await opening.create_story(
            caller,
            title,
            data.character_ids,
            persona,
            lorebook_ids=data.lorebook_ids or (),
            scenario_id=data.scenario_id or None,
        )
    )


@get("/stories")
async def list_stories(
    caller: TheCaller,
    page: ThePage,
    search: Annotated[str, QueryParameter(description="Words of a title or of names.")] = "",
    deleted: Deleted = False,
    character_id: Annotated[str | None, QueryParameter(description="Ever in the cast.")] = None,
    forked_from: Annotated[str | None, QueryParameter(description="A story's id.")] = None,
    owed: Annotated[bool, QueryParameter(description="Only those with jobs left.")] = False,
) -> Page[Story]:
    """The last played or imported first."""
    wanted = overviews.Wanted(
        search=search,
        character_id=character_id,
        forked_from=forked_from,
        deleted=deleted,
        owed=owed,
    )
    return page_of(await overviews.list_stories(caller, page, wanted), show)


@get()
async def get_story(story: TheStory, looking: TheLook) -> Story:
    return show(await overviews.get_story(story, looking))


@patch()
async def rename_story(story: TheStory, data: JSONBody[StoryChange]) -> Story:
    return show(await shelf.rename_story(story, as_name(data.title, "title")))


@delete()
async def delete_story(caller: TheCaller, story_id: FromPath[str]) -> None:
    """It is kept whole, with its background work stopped, until `restore` brings it back."""
    await shelf.delete_story(caller, story_id)


@post("/restore", status_code=200)
async def restore_story(caller: TheCaller, story_id: FromPath[str]) -> Story:
    return show(await shelf.restore_story(caller, story_id))


@post("/fork")
async def fork(caller: TheCaller, story: TheStory, data: JSONBody[Fork]) -> Story:
    """A new story that ends at that message, with its memory as of then. Ids stay the same.

    It has the same owner and players.
    """
    title = data.title and as_name(data.title, "title")
    return show(await opening.fork_story(caller, story, data.message_id, title))


@get("/settings")
async def get_settings(story: TheStory) -> StorySettings:
    return (await overviews.read_head(story)).settings


@patch("/settings")
async def change_settings(story: TheStory, data: JSONBody[SettingsChange]) -> StorySettings:
    await settings.change_settings(story, **given(data))
    return (await overviews.read_head(story)).settings


router = Router("/", tags=["Stories"], route_handlers=[create_story, list_stories])
story_router = Router(
    "/",
    tags=["Stories"],
    route_handlers=[
        get_story,
        rename_story,
        delete_story,
        restore_story,
        fork,
        get_settings,
        change_settings,
    ],
)
