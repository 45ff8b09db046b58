"""Every tag in the manual is run. It must work at some table, or be refused at all of them if it is marked ✗."""

import copy
import doctest
import re
from functools import cache

import pytest

from forumwatch.model.entry import Effect, Entry
from tests.support.needs import ROOT
from tests.support.table import Table

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NOT_TAGS = {"[sides, face]", "[quote]", "[code]", "[spoiler]", "[details]", "[hide]"}
_INLINE = re.compile(r"(✗ )?`(\[[^`\[\]]+\])`")
_IN_BLOCK = re.compile(r"\[(?:tirar|disparar|ficha|probabilidad) [^\[\]]+\]")

D6_SHEET = (
    "Agilidad 4D, Agility 4D, Fuerza 3D, Strength 3D, Voluntad 3D, Medicina 3D, Buscar 3D, Search 3D, Percepción 2D"
)
CORTEX_SHEET = (
    "Agilidad d8, Agility d8, Fuerza d6, Percepción d6, Vitalidad d8, Voluntad d6, Armas de fuego d6, Buscar d6"
)
SETUPS = {"d6": ("3D", f"{D6_SHEET}, pp 5, cojones 2"), "cortex": ("d6", CORTEX_SHEET)}
SITUATIONS = {
    "d6": [
        "[poner Iván herido] [horda 9] [pedir bob 3D vs 9] [Marta: disparar Z2 oculta]",
        "[poner Marta incapacitada]",
        "[daño Marta 1D+10] [daño Marta 1D+10]",
    ],
    "cortex": ["[pedir bob d8 vs 9]", "[poner Marta letal 14]"],
}


def examples():
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        found = {tag: bool(mark) for mark, tag in _INLINE.findall(text)}
        found |= dict.fromkeys(_IN_BLOCK.findall("".join(re.findall(r"```.*?```", text, re.DOTALL))), False)
        for tag, refused in found.items():
            if re.match(r"\[[^\W\d]", tag) and "…" not in tag and tag not in NOT_TAGS:
                yield pytest.param(tag, refused, id=f"{page.name} {tag[:40]}")


@cache
def tables():
    prepared = []
    for rules, (damage, sheet) in SETUPS.items():
        for situation in SITUATIONS[rules]:
            table = Table(rules, "en")
            for text in (
                f"[arma pistola: {damage}, fuego, 9 balas] [arma bate: {damage}, melé] [arma pistol: {damage}, fuego]",
                f"[arma bat: {damage}, melé] [ficha Marta de bob: {sheet}, pistola, bate]",
                f"[ficha Iván de eva: {sheet}] [pnj zombi x2: {sheet}, pistola] [pnj matón x2: {sheet}, pistola]",
                "[combate]" + "[Marta: tirar Fuerza]" * 3 + f"[disparar {damage}]",
                "[Marta: tirar Fuerza]" * 2 + "[Marta: tirar Fuerza oculta]",
                situation,
            ):
                table.does("gm", text, lambda sides: 3)
            table.books.append(Entry("finding", effects=(Effect("alert/3", "tag_edited"),)))
            prepared.append(table)
    return prepared


def answers(tag):
    for table in tables():
        for author in ("bob", "gm"):
            yield copy.deepcopy(table).post(author, tag, lambda sides: min(sides, 3))


@pytest.mark.parametrize(("tag", "refused"), list(examples()))
def test_example(tag, refused):
    worked = (results and not any(result.error for result in results) for results in answers(tag))
    if refused:
        assert next(answers(tag))[0].error
    else:
        assert any(worked), [result.text for results in answers(tag) for result in results]


def test_the_python_example():
    text = (ROOT / "docs" / "tags.md").read_text(encoding="utf-8").replace("```", "\n")
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "tags.md", None, 0))
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "x", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for target in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"\s]+)', prose):
        path, _, anchor = target.partition("#")
        linked = page.parent / path if path else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings], (
                target
            )
