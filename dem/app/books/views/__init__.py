"""The pages of the Books half. Importing a module adds its pages to the blueprint."""

from dem.app.books.views import biographies, downloads, entries, history, home, lists, reading, teach
from dem.app.books.views.common import blueprint

__all__ = ["biographies", "blueprint", "downloads", "entries", "history", "home", "lists", "reading", "teach"]
