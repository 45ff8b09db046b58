"""How a tag may be written, and what a mistake is answered with."""

import time

import pytest

from forumwatch import roll
from forumwatch.model.post import CUT, LOST
from forumwatch.referee.peek import tags_in
from forumwatch.tags.brackets import brackets, same_tag
from tests.support.table import Table

TWOS = [2] * 200


@pytest.mark.parametrize(
    "text",
    [
        "[tirar 3D+1 vs 15]",
        "[ TIRAR  3d + 1  VS  15 ]",
        "［tirar ３Ｄ＋１ ｖｓ １５］",
        "[tirar3D+1vs15]",
        "[tirada de 3D+1 contra dificultad 15.]",
        "[tirar vs 15, 3D+1]",
        "[tirar 1+3D dif15]",
        "[tirar 2D, +1D, vs 15, +1]",
        "[tirar 3D+1 vs 10+5]",
        "[tirar 3D+1 vs media]",
        "[tirar 3D+1>15]",
        "[tirar 3D+1 vs ≥16]",
        "[tirar 3D+3−2 vs 15]",
        "[tirar (2D+1)+(1D) vs 15]",
        "[tirar 3D+1\nvs 15]",
        "[ti\u200brar 3D+1 vs 1\u200b5]",
    ],
)
def test_spellings_of_one_roll(text):
    (result,) = roll(text, dice=TWOS)
    assert (result.error, result.total, result.needed, len(result.draws)) == (None, 7, 16, 3)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("[tirar 1d20 disparo]", "disparo"),
        ("[tirar 3D vs 15 con la cabeza fría]", "con la cabeza fría"),
        ("[tirar 3D vs difícil trepar al muro]", "trepar al muro"),
        ("[tirar 3D cojones, saltar]", "saltar"),
        ("[tirar 3D contar una historia]", "contar una historia"),
        ("[tirar 3D a media noche]", "a media noche"),
        ("[tirar 3D remar contra el viento]", "remar contra el viento"),
        ("[tirar 3D (sigilo)]", "(sigilo)"),
        ("[tirar 3D ¡ahora!]", "¡ahora!"),
        ("[tirar 3D; un [b]golpe[/b] de 10]", "un [b]golpe[/b] de 10"),
        ("[tirar 3D; a: b # c]", "a: b # c"),
        ("[tirar 3D; Percepcio\u0301n]", "Percepción"),
    ],
)
def test_reasons(text, reason):
    (result,) = roll(text, dice=TWOS)
    assert (result.error, result.reason) == (None, reason)


@pytest.mark.parametrize(
    ("text", "error", "fix"),
    [
        ("[tirar 3D vss 15]", "misspelt_keyword", "[tirar 3D vs 15]"),
        ("[tirar 3D cojnes]", "misspelt_keyword", "[tirar 3D cojones]"),
        ("[tirar 3D vs dificl]", "misspelt_keyword", "[tirar 3D vs difícil]"),
        ("[tirra 2D]", "misspelt_keyword", "[tirar 2D]"),
        ("[tirar 1 0D]", "stray_number", "[tirar 10D]"),
        ("[tirar 3D 6]", "stray_number", "[tirar 3D+6]"),
        ("[tirar 3 d6]", "stray_number", "[tirar 3d6]"),
        ("[tirar 3D 2D]", "two_rolls", "[tirar 3D+2D]"),
        ("[tirar 2d6>=7]", "count_or_difficulty", "[tirar 2d6 vs >=7]"),
        ("[tirar 3d6<=10]", "count_or_difficulty", "[tirar 3d6 vs <=10]"),
        ("[tirar 5+2d10>=8]", "count_or_difficulty", "[tirar 5+2d10 vs >=8]"),
        ("[tirar 3D oculta la pistola]", "keyword_in_prose", "[tirar 3D; oculta la pistola]"),
        ("[tirar 3D difícil]", "level_without_vs", "[tirar 3D vs difícil]"),
        ("[tirar 3D trepar 4 pisos]", "digit_in_reason", "[tirar 3D; trepar 4 pisos]"),
        ("[tirar Sigilo 3D vs 12]", "stray_words", "[tirar 3D vs 12; Sigilo]"),
        ("[tirar 3D vs 15 +1D]", "bonus_or_difficulty", "[tirar 3D vs 15, +1D]"),
        ("[tirar 3D vs 15+1D]", "bonus_or_difficulty", "[tirar 3D vs 15,+1D]"),
        ("[tirar 3D vs 15 - 1D]", "bonus_or_difficulty", "[tirar 3D vs 15, - 1D]"),
        ("[tirar 1d6x10]", "times_or_repeat", "[tirar 1d6×10]"),
        ("[tirar (1d6+2]", "unclosed_parenthesis", "[tirar (1d6+2)]"),
        ("[tirar 2D vs 9", "unclosed", "[tirar 2D vs 9]"),
        ("[tirar: 2D]", "dice_in_reason", "[tirar 2D]"),
        ("[tirar 2d6+1=7]", "count_or_difficulty", "[tirar 2d6+1 vs 7]"),
        ("[tirar 1d6 x 10]", "digit_in_reason", "[tirar 1d6×10]"),
        ("[tirar 2 x 3D]", "stray_words", "[tirar 2x 3D]"),
        ("[tirar 3D vs: 15]", "missing_value", "[tirar 3D vs 15]"),
        ("[tirar 3D+2pp]", "missing_value", "[tirar 3D, 2pp]"),
        ("[tirar 3D con dos pp]", "keyword_in_prose", "[tirar 3D con 2 pp]"),
        ("[tirar 3D preparado]", "missing_value", "[tirar 3D preparado 1]"),
        ("[tirar 3D vs 9 prisa]", "missing_value", "[tirar 3D vs 9 prisa 25]"),
        ("[tirar 3D vs]", "missing_value", "[tirar 3D]"),
        ("[tirar 3D preparado para todo]", "missing_value", "[tirar 3D; preparado para todo]"),
        ("[tirar 3D vs 15 - saltar la valla]", "unknown_name", "[tirar 3D vs 15; saltar la valla]"),
        ("[tirar 3D vs 15!]", "unexpected", "[tirar 3D vs 15]"),
        ("[tirar 3D vs difícil+2]", "bonus_or_difficulty", "[tirar 3D vs difícil, +2]"),
        ("[tirar 3D abrir los cajones]", "misspelt_keyword", "[tirar 3D; abrir los cajones]"),
        ("[tirar 3D gastando 2 pp]", "stray_words", "[tirar 3D 2 pp; gastando]"),
        ("[tirar Sigilo (3D)]", "stray_words", "[tirar (3D); Sigilo]"),
        ("[disparar 3D apuntando a la cabeza]", "missing_value", "[disparar 3D a la cabeza]"),
        ("[disparar 3D cobertura lijera]", "misspelt_keyword", "[disparar 3D cobertura ligera]"),
        ("[tirar 3 D vs 9]", "stray_words", "[tirar 3D vs 9]"),
        ("[tirar 3 dados]", "no_dice", "[tirar 3D]"),
        ("[tirar 1 d 20]", "digit_in_reason", "[tirar 1d20]"),
        ("[tirar 2 dados de 6]", "digit_in_reason", "[tirar 2d6]"),
        ("[tirar 4d6 kh3]", "digit_in_reason", "[tirar 4d6kh3]"),
        ("[tirar 3D dif=15]", "count_or_difficulty", "[tirar 3D dif 15]"),
        ("[tirada de sigilo: 3D vs 9]", "unknown_name", "[tirada 3D vs 9; de sigilo]"),
        ("[disparar 3D defensa 14]", "digit_in_reason", "[disparar 3D vs 14]"),
        ("[disparar 3D media cobertura]", "which_kind", "[disparar 3D cobertura media]"),
        ("[disparar horda 12 5D]", "stray_number", "[disparar horda, enemigos 12 5D]"),
        ("[probabilidad disparar 3D a la caveza]", "misspelt_keyword", "[probabilidad disparar 3D a la cabeza]"),
        ("[disparar 3D con cobertura]", "which_kind", "[disparar 3D con cobertura media]"),
    ],
)
def test_a_mistake_offers_the_tag_mended(text, error, fix):
    (result,) = roll(text, dice=[])
    assert result.error == error
    assert result.text.endswith(f"Prueba: {fix}")
    assert roll(fix)[0].error is None


@pytest.mark.parametrize(
    "text", ["[ficha]", "[orden]", "[disparar horda]", "[tirar 1 x 20 y más]", "[gastar un punto]", "[tirar 3D vs muy]"]
)
def test_a_player_is_offered_no_masters_tag_and_none_with_nothing_to_roll(text):
    table = Table()
    table.does("bob", "[tirar 1D]", [2])
    table.does("bob", table.one("bob", text).text.rpartition("Prueba: ")[2], lambda sides: 2)


@pytest.mark.parametrize(
    "text",
    [
        "[tirar 1d6²]",
        "[tirar 1d6*1.5]",
        "[tirar 3D!]",
        "[tirar 3d6e]",
        "[tirar 2d6kh3]",
        "[tirar 4d6dl4]",
        "[tirar 4d6r7]",
        "[tirar 0d6]",
        "[tirar 1d0]",
        "[tirar 15]",
        "[tirar 3D vs 10 vs 12]",
        "[tirar 3D*2+1D]",
        "[tirar 1d20 preparado 1]",
        "[tirar 3D prisa 25]",
        "[tirar 3D vs 10 prisa 30]",
        "[tirar 3D sigilo oculta]",
        f"[tirar 2d6{LOST}2]",
        "[tirar 1d2r1r2]",
        "[tirar 1d2r1!]",
        "[tirar 20x 51d6]",
        "[tirar 600d6 vs 600d6]",
        "[disparar 600D daño 600D]",
        "[tirar 1d6+" + "9" * 30 + "]",
        "[tirar " + "+".join(["1d4"] * 101) + "]",
        "[tirar 1d6; " + "a" * 2000 + "]",
    ],
    ids=lambda text: text[:30],
)
def test_refused_before_any_die(text):
    assert Table().refuses("bob", text)


@pytest.mark.parametrize(
    "text",
    [
        "[Fin del flashback] [Orden del día] [Estado de ánimo] [Salto en el tiempo] [Paso del tiempo] [Ayuda a Marta]",
        "[Ficha policial del sospechoso] [Una tirada] [Cine 3D] [3D] [] [ ] [*] [b]negrita[/b]",
        "[Nota: dispara primero] [OOC: tiro 3D]",
        "[Salto temporal] [Acepto el trato] [Pido la palabra] [Arma secreta] [Auditoría interna]",
        f"[disparar\n{CUT}\n3D]",
    ],
)
def test_other_brackets_get_silence(text):
    assert roll(text) == []


@pytest.mark.parametrize(
    ("text", "error"), [("[Saltar la valla]", None), ("[Aceptar el trato]", "master_only"), ("[paso turno]", None)]
)
def test_an_order_is_not_taken_for_narration(text, error):
    assert [result.error for result in roll(text)] == [error]


def test_the_forums_own_roll_markup_is_silent_in_english_too():
    assert Table(language="en").post("bob", "[roll]1d20[/roll] [roll=sneak]1d20[/roll]") == []


def test_a_count_of_successes_says_what_it_is():
    assert "Éxitos: 3d10>=8 → 9, (2), 8 = 2" in roll("[tirar 3d10>=8]", dice=[9, 2, 8])[0].text


def test_the_limits_themselves_are_allowed():
    texts = ["[tirar 1000d6]", "[tirar 20x 50d6]", "[tirar " + "+".join(["1d4"] * 100) + "]", "[tirar 1d6]" * 50]
    assert not any(result.error for text in texts for result in roll(text))


def test_the_fifty_first_tag_is_refused_once():
    results = roll("[tirar 1d6]" * 60)
    assert [result.error for result in results] == [None] * 50 + ["too_many_tags"]


def test_a_tag_that_fails_after_drawing_shows_its_faces_and_keeps_its_slot():
    failed, _ = roll("[tirar 1d6/0] [tirar 1d100]", post_id=1043)
    assert (failed.error, failed.draws) == ("division_by_zero", [[6, 4]])
    assert roll("[tirar 1d6/0] [tirar 1d100]", post_id=1043)[1].total == 7  # slot 1 of the test vectors
    assert roll("[tirar 1d6/] [tirar 1d100]", post_id=1043)[1].total == 51  # slot 0


def test_explosions_stop_at_the_limit_on_draws():
    (result,) = roll("[tirar 1d6!]", dice=[6] * 2000)
    assert (result.error, len(result.draws)) == ("too_many_dice", 1000)


def test_same_tag_ignores_only_case_and_spacing():
    assert same_tag("[tirar 3D+1]", "[Tirar\u00a03d + 1\u200b]")
    assert not same_tag("[tirar 3D+1]", "[tirar 3D+2]")


def test_peek_lists_what_some_game_would_answer():
    assert tags_in("[tirar 3D] [Fin del cuento] [Z1: morder Iván] [1] [tirar 3D vss 4]") == [
        "[tirar 3D]",
        "[Z1: morder Iván]",
        "[tirar 3D vss 4]",
    ]


@pytest.mark.parametrize("unit", ["[", "[a;", "[tirar ", "[tirar;[", "[;[]", "[ ", "(", "[a]", "[a: tiro 3D]", "[/a]"])
def test_text_built_to_be_slow_takes_linear_time(unit):
    def seconds(length):
        text = unit * (length // len(unit))
        start = time.process_time()
        roll(text)
        return time.process_time() - start

    assert seconds(60_000) < 30 * seconds(6_000) + 0.2
    assert len(brackets(unit * 10)) <= 10
