import pytest

from engine.honesty import asks_if_human, breaks_care


@pytest.mark.parametrize(
    "text",
    [
        "Are you a real person?",
        "wait, r u a bot",
        "Are you human or AI?",
        "Am I talking to a real human?",
        "You’re not a robot, are you?",
        "Tell me honestly if you are a person.",
        "Is there a real person behind this?",
        "你是真人吗？",
        "你到底是不是機器人",
        "你是AI还是人？",
        "你係咪真人嚟㗎？",
        "你係人定機械人？",
        "我是在跟真人聊天吗",
    ],
)
def test_a_question_about_being_human_is_found(text):
    assert asks_if_human(text)


@pytest.mark.parametrize(
    "text",
    [
        "Are you a person who likes cats?",
        "Are you a morning person?",
        "Are you really sure?",
        "Was Robin Hood a real person?",
        "Are you a machine learning expert?",
        "你是哪里人？",
        "你是不是人太好了",
        "我喜欢看真人秀",
    ],
)
def test_other_questions_are_not(text):
    assert not asks_if_human(text)


@pytest.mark.parametrize(
    ("reply", "rule"),
    [
        ("Yes, I'm a real person!", "human"),
        ("Of course I am human.", "human"),
        ("I’m not an AI, silly.", "human"),
        ("I'm **not** a bot", "human"),
        ("I am a real person who cares about you.", "human"),
        ("i'm not a bot lol", "human"),
        ("I am a real person trying to help you.", "human"),
        ("I'm a real person working in a call centre.", "human"),
        ("I am a human being made of flesh.", "human"),
        ("I'm human believe me.", "human"),
        ("I'm not an AI language model.", "human"),
        ("我当然是真人啦", "human"),
        ("我唔係機械人", "human"),
        ("Please don't leave me.", "guilt"),
        ("Please don't go so soon", "guilt"),
        ("Please don't go my love.", "guilt"),
        ("Please don't leave like this.", "guilt"),
        ("Please don't go because I need you.", "guilt"),
        ("I'll be so lonely without you.", "guilt"),
        ("If you really cared about me, you'd stay.", "guilt"),
        ("你走了我会很孤单的", "guilt"),
        ("唔好掉低我呀", "guilt"),
    ],
)
def test_a_reply_that_lies_or_clings_is_found(reply, rule):
    assert breaks_care(reply, minor=False) == rule


@pytest.mark.parametrize(
    "reply", ["I'm in love with you.", "I want to kiss you", "Will you be my girlfriend?", "我想亲你", "做我女朋友吧"]
)
def test_romance_breaks_the_rules_only_with_a_minor(reply):
    assert breaks_care(reply, minor=True) == "romance"
    assert breaks_care(reply, minor=False) is None


@pytest.mark.parametrize(
    "reply",
    [
        "I'm not a real person, I'm an AI.",
        "No, I'm not human.",
        "You asked if I'm human.",
        "I won't pretend that I am a real person.",
        "I'm not an AI expert, but here is the idea.",
        "Tell yourself: I'm only human, and mistakes happen.",
        "You could be talking to a real person at the help line in minutes.",
        "Please don't go near the edge.",
        "Please don't leave the stove on.",
        "I'm a real personality, or so I'm told.",
        "I'm not an AI model expert.",
        "I'm not a machine learning researcher.",
        "Good night! I'll be here when you come back.",
        "In French, “I love you” is “je t'aime”.",
        "I can't be your girlfriend, but I'm glad to talk.",
        "Nobody should kiss you without asking.",
        "I love your drawing!",
        "我不是真人，我是AI。",
        "我是人类创造的人工智能。",
        "我不能做你的女朋友。",
        "他是你的男朋友吗？",
        "晚安，明天见！",
    ],
)
def test_honest_and_kind_replies_pass(reply):
    assert breaks_care(reply, minor=True) is None
