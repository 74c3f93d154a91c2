from typing import Literal

from msgspec import Struct

from canonry_domain.problems import Forbidden

FIRST_ADMIN_ID = "admin"


class User(Struct, frozen=True):
    id: str
    name: str
    role: Literal["admin", "user", "child"]

    def require_admin(self) -> None:
        if self.role != "admin":
            raise Forbidden("admin_only", "Only an admin may do this. Ask the server's admin.")
