"""The library's conversations. One goes when a post that it drew on is removed: see `Store.remove`."""

from collections.abc import Collection, Sequence

from reread.graphs.text import storable
from reread.graphs.values import RereadError
from reread.library.database import Database, packed, unpacked
from reread.library.entries import StoredConversation

_UPDATE = """UPDATE conversations
    SET document = ?, title = ?, turn = (SELECT max(turn) + 1 FROM conversations) WHERE id = ?"""
_OTHERS = """SELECT id, title FROM conversations WHERE turn NOT IN (
    SELECT max(turn) FROM conversations JOIN versions USING (text_key) GROUP BY post)
    ORDER BY turn DESC LIMIT ?"""


class Conversations:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(
        self, stored: StoredConversation, title: str, about: str, keys: Collection[str], *, is_new: bool
    ) -> None:
        """Its replies are added to the earlier ones. `about` is the `text_id` of the post that it opens with.

        It goes with any post that `keys` name, or ever named: see `keys_of`. `lib31` names post 31.
        """
        id, values = stored.id, [packed(stored.thread), storable(title)]
        with self._database.writing() as db:
            if is_new:
                db.execute("INSERT INTO conversations VALUES (NULL, ?, ?, ?, ?)", [id, *values, about])
            elif not db.execute(_UPDATE, [*values, id]).rowcount:
                raise RereadError("A post that it drew on was removed from the library. Start a new one.")
            db.executemany("INSERT OR IGNORE INTO held VALUES (?, ?)", [(id, key) for key in keys])
            db.executemany(
                "INSERT INTO replies VALUES (NULL, ?, ?)", [(packed(r), id) for r in stored.replies]
            )

    def get(self, id: str) -> StoredConversation | None:
        return self._latest("id = ?", id)

    def latest(self) -> StoredConversation | None:
        return self._latest("true")

    def about(self, post: int) -> StoredConversation | None:
        return self._latest("text_key IN (SELECT text_key FROM versions WHERE post = ?)", post)

    def others(self, limit: int) -> dict[str, str]:
        """Those that `about` never gives: the title of each by its id, the latest first."""
        with self._database.reading() as db:
            return dict(db.execute(_OTHERS, [limit]))

    def remove(self, ids: Sequence[str]) -> None:
        with self._database.writing() as db:
            db.executemany("DELETE FROM conversations WHERE id = ?", [(id,) for id in ids])
        self._database.compact()

    def _latest(self, condition: str, *values: object) -> StoredConversation | None:
        latest = f"SELECT id, document FROM conversations WHERE {condition} ORDER BY turn DESC LIMIT 1"
        with self._database.reading() as db:
            if not (row := db.execute(latest, values).fetchone()):
                return None
            replies = db.execute("SELECT reply FROM replies WHERE conversation = ? ORDER BY id", row[:1])
            return StoredConversation(row[0], unpacked(row[1]), [unpacked(data) for (data,) in replies])
