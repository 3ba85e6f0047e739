"""A small agent: it runs a plan of actions until the plan or its budget ends."""

from collections.abc import Callable, Iterable

FORBIDDEN = ("rm -rf", "drop table")


def is_safe(action: str) -> bool:
    """Whether an action may be run."""
    return not any(words in action.lower() for words in FORBIDDEN)


def within_budget(steps: int, budget: int) -> bool:
    """Whether a run may take another step."""
    return steps < budget


def redact(text: str) -> str:
    """Hides the secrets in a line of the log."""
    return " ".join("[secret]" if word.startswith("sk-") else word for word in text.split(" "))


def run(plan: Iterable[str], act: Callable[[str], str], budget: int = 10) -> list[str]:
    """Runs the plan, and returns its log."""
    log: list[str] = []
    for action in plan:
        if not within_budget(len(log), budget):
            return [*log, "out of steps"]
        if not is_safe(action):
            return [*log, "blocked"]
        log.append(f"ran {redact(act(action))}")
    return log
