from msgspec import Struct


class Range(Struct, frozen=True, kw_only=True):
    """Up to `limit` rows that come after the position `after`, in either direction."""

    limit: int
    after: int | None = None
    descending: bool = False

    def sql(self, column: str) -> str:
        """The end of a WHERE clause, with the order and limit. Only integers are written in."""
        beyond, order = ("<", "DESC") if self.descending else (">", "ASC")
        condition = "true" if self.after is None else f"{column} {beyond} {self.after:d}"
        return f"{condition} ORDER BY {column} {order} LIMIT {self.limit:d}"
