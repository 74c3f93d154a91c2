import json
import os

import pytest

from canonry_domain.problems import Problem
from canonry_runtime.local_model.loading import threads
from canonry_runtime.local_model.sources import choose_files, parse
from canonry_runtime.local_model.templates import find_template


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("name", "kind", "place", "variant"),
    [
        ("llama3.1:8b", "library", "llama3.1:8b", None),
        (" mistral\n", "library", "mistral:latest", None),
        ("https://ollama.com/library/gemma3:4b", "library", "gemma3:4b", None),
        ("ollama.com/someone/tuned", "library", "someone/tuned:latest", None),
        ("Owner/Model-1.7B", "hub", "Owner/Model-1.7B", None),
        ("https://huggingface.co/Owner/Model/", "hub", "Owner/Model", None),
        ("hf.co/Owner/Model-GGUF:Q8_0", "hub", "Owner/Model-GGUF", "Q8_0"),
    ],
)
def test_a_name_is_understood_as_people_type_or_paste_it(name, kind, place, variant):
    source = parse(name)
    assert (source.kind, source.place, source.variant) == (kind, place, variant)


@pytest.mark.parametrize(
    "name", ["", " ", "a b", "a/b/c", "-rf", "a\nFROM b", "\udcff", "./gone", "~nobody-at-all/x"]
)
def test_any_other_name_is_refused_with_examples(name):
    with pytest.raises(Problem, match="Hugging Face repository"):
        parse(name)


def test_a_folder_gets_a_new_name_in_ollama_only_when_its_files_change(tmp_path):
    folder = tmp_path / "Mon modèle"
    folder.mkdir()
    (folder / "config.json").touch()
    (folder / "model.safetensors").touch()
    first = parse("Mon modèle")
    assert (first.kind, first.place) == ("disk", str(folder))
    assert parse(f"{folder}/") == first
    os.utime(folder / "model.safetensors", (1, 1))
    assert parse(str(folder)).model != first.model


def test_only_the_files_of_one_model_are_taken():
    needed = ["model-1.safetensors", "model-2.safetensors", "config.json", "tokenizer.model"]
    others = ["consolidated.safetensors", "onnx/config.json", "pytorch_model.bin", "a.gguf"]
    assert choose_files(others + needed, "repository") == needed


@pytest.mark.parametrize(
    ("variant", "chosen"), [(None, "m-Q4_K_M.gguf"), ("q6_k", "m-Q6_K.gguf"), ("F16", "m-f16.gguf")]
)
def test_one_gguf_file_is_chosen_from_many(variant, chosen):
    sizes = ["Q4_K_M", "Q6_K", "Q6_K_L", "f16", "bf16", "mmproj-f16"]
    assert choose_files([f"m-{size}.gguf" for size in sizes], "repository", variant) == [chosen]


@pytest.mark.parametrize(
    ("names", "advice"),
    [(["a.gguf", "b.gguf"], "Choose one .* a.gguf, b.gguf"), (["model.bin"], "safetensors")],
)
def test_an_unclear_or_missing_model_is_explained(names, advice):
    with pytest.raises(Problem, match=advice):
        choose_files(names, "repository")


def test_a_template_is_chosen_by_the_models_template_and_not_its_vocabulary(tmp_path):
    config = tmp_path / "tokenizer_config.json"
    config.write_text(json.dumps({"added": "<|im_start|>", "chat_template": "<|start_header_id|>"}))
    assert "<|eot_id|>" in find_template([config]).stops
    config.write_text(json.dumps({"added": "<|im_start|>"}))
    assert find_template([config]) is None


def test_a_small_machine_keeps_a_core_for_everything_else():
    assert [threads(cores) for cores in (1, 2, 4, 16)] == [1, 1, 3, None]
