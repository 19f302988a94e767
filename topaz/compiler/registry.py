"""Tables of rules that are filled by decorators. Every pass that dispatches on the kind of a node uses one."""

from collections.abc import Callable
from typing import Any, TypeVar

_Key = TypeVar("_Key")
_Rule = TypeVar("_Rule")
_Function = TypeVar("_Function", bound=Callable[..., Any])


class RuleTable(dict[_Key, _Rule]):
    """One rule for each key."""

    def register(self, *keys: _Key) -> Callable[[_Function], _Function]:
        def add(rule: Any) -> Any:
            assert self.keys().isdisjoint(keys), f"{rule.__name__} is a second rule for one of {keys}"
            self.update(dict.fromkeys(keys, rule))
            return rule

        return add


class RuleLists(dict[_Key, list[_Rule]]):
    """Any number of rules for each key, in the order of their registration."""

    def register(self, *keys: _Key) -> Callable[[_Function], _Function]:
        def add(rule: Any) -> Any:
            for key in keys:
                self.setdefault(key, []).append(rule)
            return rule

        return add
