"""The worked examples, run through the command line. Their expected values are model-labelled."""

import json
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.support.cli import forumwatch


def cases(*, scenes):
    files = [file for file in sorted(Path(__file__).parent.glob("*.yaml")) if ("scenes" in file.name) == scenes]
    return [
        pytest.param(case, id=f"{file.stem}: {case['name']}") for file in files for case in YAML(typ="safe").load(file)
    ]


def assert_results(results, expected):
    assert len(results) == len(expected), results
    for result, fields in zip(results, expected, strict=True):
        fields = dict(fields)
        assert (result["error"] is not None) == fields.pop("error", False), result["text"]
        assert result["error"] != "internal"
        assert {name: result[name] for name in fields} == fields, result["text"]


@pytest.mark.parametrize("case", cases(scenes=False))
def test_roll(case):
    options = [part for name, value in case.get("options", {}).items() for part in ("--set", f"{name}={value}")]
    dice = ",".join(map(str, case.get("dice", [])))
    ran = forumwatch("roll", case["text"], "--rules", case["rules"], *options, "--dice", dice, "--json")
    assert_results(ran.json["results"], case["expect"])
    assert ran.status == any("error" in fields for fields in case["expect"])


@pytest.mark.parametrize("case", cases(scenes=True))
def test_scene(case, tmp_path):
    posts = case["scene"]["posts"]
    scene = {**case["scene"], "posts": [{k: v for k, v in post.items() if k != "expect"} for post in posts]}
    (tmp_path / "scene.yaml").write_text(json.dumps(scene, ensure_ascii=False), encoding="utf-8")
    played = forumwatch("rehearse", tmp_path / "scene.yaml", "--json").json
    for post, answer in zip(posts, played["posts"], strict=True):
        assert_results(answer["results"], post.get("expect", [{}] * post["text"].count("[")))
    for name, fields in case.get("characters", {}).items():
        assert {field: played["characters"][name][field] for field in fields} == fields
    assert played["order"] == case.get("order", played["order"])
