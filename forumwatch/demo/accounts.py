"""Who and what the demo's forum starts with."""

PASSWORD = "clave-de-prueba"

MASTER = "master"  # also the forum's administrator
BOT = "dados"
NEWCOMER = "novato"  # whose posts wait for a moderator
USER_IDS = {MASTER: "1", "bob": "2", "José Ñu": "3", BOT: "4", "ana": "5", NEWCOMER: "6"}

PUBLIC = 1  # guests can read it
MEMBERS = 2
MASTERS = 3  # only the master and the bot can read it
FORUM_NAMES = {PUBLIC: "Partidas", MEMBERS: "Solo socios", MASTERS: "Tras la pantalla"}
