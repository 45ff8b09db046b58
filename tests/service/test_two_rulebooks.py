"""One running bot serves a D6 game and a Cortex game on the real django-machina."""

from forumwatch import config
from forumwatch.service.runner import Runner
from tests.support.cli import forumwatch
from tests.support.waiting import wait_for


def test_each_game_has_its_own_rules_and_characters(machina, tmp_path):
    topics = {"d6": machina.new_topic(), "cortex": machina.new_topic()}
    games = {
        rules: {"forum": "foro", "rules": rules, "masters": [machina.master.id], "threads": [topic.url]}
        for rules, topic in topics.items()
    }
    path = machina.write_config(tmp_path, forum={"poll": "1s"}, top={"games": games})

    def exchange(member, **texts):
        before = {rules: len(machina.replies(topic)) for rules, topic in topics.items()}
        for rules, text in texts.items():
            member.post(topics[rules], text)
        wait_for(lambda: all(len(machina.replies(topics[rules])) > before[rules] for rules in texts))
        return [machina.replies(topics[rules])[-1].text for rules in texts]

    runner = Runner(config.load(path))
    runner.start()
    try:
        wait_for(lambda: all(machina.replies(topic) for topic in topics.values()))
        exchange(
            machina.master,
            d6="[ficha Marta de bob: Fuerza 3D, Lucha 30D] [pnj zombi x1: Fuerza 2D]",
            cortex="[ficha Nora de bob: Fuerza d8, Lucha 20] [pnj matón x1: Agilidad d6, vida 90]",
        )
        d6, cortex = exchange(
            machina.bob, d6="[golpear Z1] [golpear M1] [estado]", cortex="[golpear M1] [golpear Z1] [estado]"
        )
    finally:
        runner.stop()
    assert "Marta" in d6 and "Resistencia" in d6 and "No conozco «M1»" in d6 and "Nora" not in d6
    assert "Nora" in cortex and "de letal" in cortex and "No conozco «Z1»" in cortex and "Marta" not in cortex
    for rules, own_field in (("d6", "wound"), ("cortex", "lethal")):
        entries = forumwatch("--config", path, "log", rules, "--json").json["entries"]
        (attack,) = [entry for entry in entries if entry["number"]]
        assert attack["number"] == 1 and attack[own_field]
        assert forumwatch("--config", path, "export", rules, "-o", tmp_path / f"{rules}.jsonl").status == 0
        assert forumwatch("verify", tmp_path / f"{rules}.jsonl").status == 0
