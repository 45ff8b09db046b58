"""Findings from entries and posts. It needs no database."""
