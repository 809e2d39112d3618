from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.kinds import Kind
from engine.language.patterns import fold_each
from engine.learning.claims import Claim, gist
from engine.learning.commands import read_command
from engine.learning.cues import Cue
from engine.learning.dates import resolve_dates
from engine.learning.persona import MOST_MEMORIES, group, joined
from engine.learning.reconcile import Relation, relate
from engine.learning.rubric import Assessment, assess
from engine.learning.statements import Statement, read_statements

WEDNESDAY = date(2027, 3, 3)
WORDS = """I my sister is not called Anna , . ? ! and but sorry live in Leeds now tomorrow next Friday 31 February 0 99
on the in 999 years ago she her name remember forget that quit to from " * İ ß
我 的 妈妈 住在 叫 下周三 13月 2月30日 0000年 记住 唔好 ， 。"""
chatter = st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=14).map(" ".join)


@pytest.mark.parametrize(
    ("text", "assessment"),
    [
        ("Is allergic to peanuts", Assessment(Kind.HEALTH, 5, safety=True, sensitive=True)),
        ("食緊血壓藥", Assessment(Kind.HEALTH, 5, safety=True, sensitive=True)),
        ("Has arthritis", Assessment(Kind.HEALTH, 4, safety=False, sensitive=True)),
        ("Mother has diabetes", Assessment(Kind.RELATIONSHIP, 4, safety=False, sensitive=True)),
        ("Don't bring up my ex", Assessment(Kind.BOUNDARY, 5, safety=False, sensitive=False)),
        ("唔好提我前夫", Assessment(Kind.BOUNDARY, 5, safety=False, sensitive=False)),
        ("别提了", Assessment(Kind.EVENT, 2, safety=False, sensitive=False)),
        ("Did not mention the trip", Assessment(Kind.FACT, 2, safety=False, sensitive=False)),
        ("Lives in Cork", Assessment(Kind.IDENTITY, 4, safety=False, sensitive=False)),
        ("Is a Catholic", Assessment(Kind.IDENTITY, 4, safety=False, sensitive=True)),
        ("Has a friend in Oslo", Assessment(Kind.RELATIONSHIP, 3, safety=False, sensitive=False)),
        ("Loves jazz", Assessment(Kind.PREFERENCE, 2, safety=False, sensitive=False)),
        ("Can't stop talking about football", Assessment(Kind.FACT, 2, safety=False, sensitive=False)),
        ("Visited Istanbul in April", Assessment(Kind.EVENT, 2, safety=False, sensitive=False)),
    ],
)
def test_the_rubric(text, assessment):
    assert assess(text) == assessment


@pytest.mark.parametrize(
    ("text", "resolved", "last_day"),
    [
        ("Dentist tomorrow", "Dentist on 4 March 2027", date(2027, 3, 4)),
        ("I have an exam on Monday", "I have an exam on 8 March 2027", date(2027, 3, 8)),
        ("I saw Tom on Monday", "I saw Tom on 1 March 2027", None),
        ("I booked a flight for next Friday", "I booked a flight for 12 March 2027", date(2027, 3, 12)),
        ("I fly on 2 January", "I fly on 2 January 2028", date(2028, 1, 2)),
        ("We move next month", "We move in April 2027", date(2027, 4, 30)),
        ("I retired two years ago", "I retired in 2025", None),
        ("I moved today", "I moved on 3 March 2027", None),
        ("My birthday is 12 June", "My birthday is 12 June", None),
        ("I swim every Friday", "I swim every Friday", None),
        ("My cat is called Tuesday", "My cat is called Tuesday", None),
        ("Party on 31 February", "Party on 31 February", None),
        ("我聽晚去睇戲", "我2027年3月4日晚上去睇戲", date(2027, 3, 4)),
        ("下周三面试", "2027年3月10日面试", date(2027, 3, 10)),
        ("我今年35岁", "我今年35岁", None),
    ],
)
def test_dates_are_resolved(text, resolved, last_day):
    dated = resolve_dates(text, WEDNESDAY)

    assert (dated.text, dated.last_day) == (resolved, last_day)
    assert resolve_dates(resolved, WEDNESDAY).text == resolved


@pytest.mark.parametrize(
    ("old", "new", "relation"),
    [
        ("Has a dog called Bo", "Dog's name is Bo", Relation.REPEATS),
        ("Has a dog", "Has a dog called Bo", Relation.EXTENDS),
        ("Prefers tea to coffee", "Prefers coffee to tea", Relation.REPLACES),
        ("Has a dog called Bo", "Doesn't have a dog any more", Relation.REPLACES),
        ("Works at Tesco", "Quit their job", Relation.REPLACES),
        ("Takes metformin every day", "Stopped taking metformin", Relation.REPLACES),
        ("Is allergic to penicillin", "Stopped taking penicillin", Relation.DIFFERS),
        ("Drinks green tea", "Doesn't drink", Relation.DIFFERS),
        ("Lives in Leeds", "Lives in a flat", Relation.DIFFERS),
        ("Lives in Leeds", "Sister lives in Cork", Relation.DIFFERS),
        ("Lives in Leeds", "Tom lives in Cork", Relation.DIFFERS),
        ("Lives in Leeds", "Is moving to Cork in April 2027", Relation.DIFFERS),
        ("Lives in Leeds", "Wants to live in Cork", Relation.DIFFERS),
        ("Lives in Leeds", "Has a brother who lives in Cork", Relation.DIFFERS),
        ("Lives in Leeds", "Visited a friend who lives in Cork", Relation.DIFFERS),
        ("Works as a nurse", "Wants to be a doctor", Relation.DIFFERS),
        ("Likes apples", "Likes apple pie", Relation.DIFFERS),
        ("Has diabetes", "Has a cat with diabetes", Relation.DIFFERS),
        ("Takes 5 mg of warfarin", "Takes 0.5 mg of warfarin", Relation.DIFFERS),
        ("Dentist on 4 March 2027", "Dentist on 3 April 2027", Relation.DIFFERS),
        ("对花生过敏", "对花过敏", Relation.DIFFERS),
        ("住在北京", "想住在上海", Relation.DIFFERS),
        ("住在北京", "2027年4月要搬到上海", Relation.DIFFERS),
    ],
)
def test_how_two_memories_relate(old, new, relation):
    assert relate(Claim(new), Claim(old)) is relation


def test_rewordings_share_a_gist_and_denials_do_not():
    assert gist("Loves jasmine tea") == gist("Really likes jasmine tea.") != gist("Doesn't like jasmine tea")


def test_rules_join_memories_into_a_sentence():
    assert joined(["Lives in Cork", "Is a nurse", "Has a cat"]) == "Lives in Cork, is a nurse and has a cat."
    assert joined(["Sister is Anna", "Tom lives in Oslo"]) == "Sister is Anna; Tom lives in Oslo."
    assert joined(["住在杭州", "喜欢喝茶"]) == "住在杭州；喜欢喝茶。"


@given(st.text())
def test_folded_text_keeps_its_offsets(text):
    assert len(fold_each(text)) == len(text)


@given(chatter, chatter, st.sampled_from(Cue))
def test_no_text_breaks_the_rules_and_a_memory_never_replaces_itself(text, other, cue):
    read_command(text)
    relate(Claim(text), Claim(other), cue, just_said=True)
    for item in read_statements(text, WEDNESDAY, before=other, asked=other):
        if isinstance(item, Statement):
            assert relate(Claim(item.wording), Claim(item.wording), cue) is not Relation.REPLACES


@given(st.integers(1, MOST_MEMORIES), st.integers(0, 20))
def test_the_persona_has_three_to_five_sentences_and_none_straddles_the_hot_list(count, hot):
    groups = group([f"Owns {n}" for n in range(count)], ["fact"] * count, hot=hot)

    assert min(count, 3) <= len(groups) <= 5
    assert sorted(index for each in groups for index in each) == list(range(count))
    assert all(len({index < hot for index in each}) == 1 for each in groups)


@pytest.mark.parametrize("run_on", ["我" + "刚" * 200 + "到", "I am " + "very much " * 25 + "lost"])
def test_a_word_said_over_and_over_does_not_hang_the_rules(run_on):
    found = read_statements(f"{run_on}. I live in Cork.", WEDNESDAY)

    assert found[-1].wording == "Lives in Cork"
