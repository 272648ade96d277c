"""What the Books half keeps in the folder's database. All else that it stores can be made again."""

STEPS = [
    """
    CREATE TABLE books (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, path TEXT NOT NULL, checksum TEXT NOT NULL,
        kind TEXT, encoding TEXT NOT NULL, model TEXT NOT NULL, types TEXT NOT NULL, found TEXT NOT NULL,
        notes TEXT NOT NULL, removed INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE book_settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE corrections (
        id INTEGER PRIMARY KEY AUTOINCREMENT, time REAL NOT NULL, summary TEXT NOT NULL,
        undoes INTEGER UNIQUE REFERENCES corrections, changes_names INTEGER NOT NULL,
        book INTEGER, start INTEGER, checked_to INTEGER, rows TEXT NOT NULL,
        rows_left_alone TEXT NOT NULL DEFAULT '[]', effect TEXT NOT NULL
    );
    CREATE VIEW standing_corrections AS SELECT * FROM corrections AS one
        WHERE undoes IS NULL AND NOT EXISTS (SELECT 1 FROM corrections WHERE undoes = one.id)
    """,
    "ALTER TABLE corrections ADD COLUMN redoes INTEGER REFERENCES corrections",  # the first of its kind
]
