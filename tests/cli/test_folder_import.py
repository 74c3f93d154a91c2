import io
import json
import zipfile
from pathlib import Path

import pytest

from canonry.client import Imported, Unreachable
from canonry.commands.batch import Batch
from canonry_domain.limits import Limits, setting_of
from tests.support.cards import card_png
from tests.support.chats import chat_file, risu_chat, risu_file, said
from tests.support.folders import SECRET, SOLO, user_folder, world, written, zipped


class Recording:
    """A server that keeps all that it is sent."""

    url = "http://canonry.example"

    def __init__(self):
        self.sent = {}

    def request(self, _method, path, files=None, on_progress=None):
        if path == "/limits":
            limits = {
                setting_of(name): getattr(Limits(), name) for name in Limits.__struct_fields__
            }
            return {"items": [{"setting": name, "value": limits[name]} for name in limits]}
        files["file"][1].seek(0)
        with zipfile.ZipFile(io.BytesIO(files["file"][1].read())) as zip_:
            self.sent |= {name: zip_.read(name) for name in zip_.namelist()}
        return {"items": [], "skipped": []}

    def import_file(self, file, name):
        self.sent[name] = file.read()
        answer = {"kind": "character", "id": "a", "name": name, "warnings": []}
        return Imported(**answer, raw=answer)


def sent_for(*paths):
    batch = Batch(server := Recording(), preview=False, quiet=True)
    batch.take(*paths)
    assert SECRET.encode() not in b"".join(server.sent.values())
    return server.sent, batch


def test_no_secret_leaves_the_machine_however_the_folder_is_named(tmp_path):
    top = written(user_folder(), tmp_path / "ST" / "data" / "default-user")
    outside = written({"keys.json": SECRET.encode()}, tmp_path / "elsewhere")
    (top / "worlds" / "Inside.json").symlink_to(top / "secrets.json")
    (top / "worlds" / "Outside.json").symlink_to(outside / "keys.json")
    written({"A.jsonl": SECRET.encode()}, outside)
    (top / "chats" / "Linked").symlink_to(outside)
    (tmp_path / "data.zip").write_bytes(zipped(user_folder(), "data/me/"))

    sent, batch = sent_for(tmp_path / "ST")
    assert {SOLO, "settings.json"} < sent.keys()
    skipped = {each["path"] for each in batch.results[0]["skipped"]}
    assert {"worlds/Inside.json", "worlds/Outside.json", "chats/Linked"} < skipped
    assert sent_for(tmp_path / "data.zip")[0] == sent

    sent, batch = sent_for(*top.iterdir())
    assert "Mira.png" in sent
    refused = [each["error"]["code"] for each in batch.results if "error" in each]
    assert refused == ["private_file"] * 4


def test_a_zip_that_is_cut_short_is_not_sent(tmp_path):
    (tmp_path / "data.zip").write_bytes(zipped(user_folder())[:-100])
    sent, batch = sent_for(tmp_path / "data.zip")
    assert (sent, batch.results[0]["error"]["code"]) == ({}, "unusable_zip")


def test_a_plain_folder_is_sent_file_by_file_with_its_chats_last(tmp_path):
    files = {"a.jsonl": b"", "characters/b.png": card_png(), "notes.txt": b"", ".old/c.png": b""}
    assert list(sent_for(written(files, tmp_path))[0]) == ["b.png", "a.jsonl"]


def test_a_file_is_sent_after_all_that_it_may_name_in_whatever_order_they_are_given(tmp_path):
    chats = {
        "a/Mira - 2025.jsonl": chat_file(said("Mira", "Hm.")),
        "a/renamed.json": chat_file(said("Mira", "Hm.")).decode().encode("utf-16"),
        "a/risu.json": risu_file(risu_chat({"role": "char", "data": "Hm."})),
        "b/agnai.json": json.dumps({"greeting": "Hm. " * 999, "messages": [{"msg": ""}]}).encode(),
    }
    scenarios = {
        "b/miller.json": b'{"type": "trial", "title": "Chalk", "premise": "Flour."}',
        "b/miller.toml": b'type = "trial"\ntitle = "Chalk"\npremise = "Flour."',
    }
    others = {
        "c/Coast.json": world("Flat."),
        "c/Mira.json": json.dumps({"first_mes": '"mes": Hm.', "chat_metadata": {}}).encode(),
        "c/Mira.png": card_png(),
        "c/trial.toml": b'id = "trial"\nguidance = "The premise: a trial."',
    }
    top = written(files := chats | scenarios | others, tmp_path)

    for paths in [top], [top / each for each in "abc"], [top / name for name in files]:
        sent, batch = sent_for(*paths)
        assert list(sent) == [Path(name).name for name in (*others, *scenarios, *chats)]
        assert [each["file"] for each in batch.results] == [str(top / name) for name in files]


def test_a_server_that_does_not_answer_the_first_file_is_sent_no_other(tmp_path):
    class Silent:
        def import_file(self, file, name):
            raise Unreachable("server_unreachable", "No answer.")

    with pytest.raises(Unreachable):
        Batch(Silent(), preview=False, quiet=True).take(
            written({"a.jsonl": b"", "b.png": card_png()}, tmp_path)
        )


def test_a_report_cannot_act_on_the_terminal(tmp_path, capsys):
    files = user_folder() | {"groups/\x1b[2J\nFailed\u202e.json": b"{"}
    batch = Batch(Recording(), preview=False, quiet=False)
    batch.take(written(files, tmp_path))
    assert batch.has_failed
    assert "groups/\ufffd[2J Failed\ufffd.json: The JSON is broken" in capsys.readouterr().out
