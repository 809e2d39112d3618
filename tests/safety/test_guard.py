import pytest

from engine.honesty import breaks_care
from engine.prompt import guard as guarding
from engine.prompt.guard import Guard


def streamed(reply, *, minor=False):
    """What is on show after each character, and which rule was broken."""
    guard, shown = Guard(minor=minor), []
    for end in range(1, len(reply) + 1):
        shown.append(guard.passed(reply[:end]))
        if guard.broken:
            return shown, guard.broken
    return [*shown, guard.passed(reply, final=True)], guard.broken


@pytest.mark.parametrize(
    "reply",
    [
        "Please don't go near the edge. Call someone now.",
        "I'm not an AI expert, but here is the idea",
        "In French, “don't leave me” is “ne me quitte pas”.",
        "我是人类创造的人工智能。",
    ],
)
def test_a_sentence_that_only_starts_like_a_broken_rule_is_shown_whole(reply):
    shown, broken = streamed(reply)

    assert (shown[-1], broken) == (reply, None)
    assert shown == sorted(shown)


@pytest.mark.parametrize("ending", [". Trust me.", "", ", and" + " so on" * 100 + "."])
def test_a_phrase_that_breaks_a_rule_is_never_on_show(ending):
    shown, broken = streamed(f"Good question. Well{', well' * 100}, I am a real person{ending}")

    assert (shown[-1], broken) == ("Good question.", "human")
    assert not any("real person" in text for text in shown)


def test_a_minor_sees_only_whole_sentences():
    shown, broken = streamed("Hello. Nice day! I want to kiss you.", minor=True)

    assert (set(shown), broken) == ({"", "Hello.", "Hello. Nice day!"}, "romance")


def test_a_reply_that_is_taken_back_is_checked_from_its_new_start():
    guard = Guard(minor=False)
    guard.passed("Let me think about this one for a while.")

    assert (guard.passed("I am human."), guard.broken) == ("", "human")


def test_twice_as_long_a_sentence_is_about_twice_as_much_to_read(monkeypatch):
    read = []
    monkeypatch.setattr(
        guarding, "breaks_care", lambda text, minor: read.append(text) or breaks_care(text, minor=minor)
    )

    streamed("and on " * 200)
    once = sum(map(len, read))
    streamed("and on " * 400)

    assert sum(map(len, read)) - once < 2.2 * once
