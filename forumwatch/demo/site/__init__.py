"""The Django project around django-machina. It runs in a process of its own."""
