"""What all kinds of fact share."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, TypeVar

Name = TypeVar("Name")
"""How a fact points to a mention: by its index while it is read, and by the mention in Python."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Fact:
    ROLES: ClassVar[tuple[str, ...]]
    """The fields that point to a mention. Each is the column `ROLE_mention_id` of its table."""
    NEEDS: ClassVar[tuple[str, ...]] = ()
    """The roles without which there is no fact."""

    field: str


AnyFact = TypeVar("AnyFact", bound=Fact)


def with_mentions(fact: AnyFact, change: Callable[[Any], Any]) -> AnyFact:
    """The fact with each of its mentions replaced."""
    roles = {role: getattr(fact, role) for role in fact.ROLES}
    changed: dict[str, Any] = {role: change(at) for role, at in roles.items() if at is not None}
    return replace(fact, **changed)
