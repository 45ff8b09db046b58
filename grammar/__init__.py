"""The Lark grammar of tags, installed as forumwatch.grammar."""
