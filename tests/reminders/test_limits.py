"""Repeats that end, or that leave days out."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.reminders.actions import create_reminder
from companion.reminders.models import Reminder
from engine.language.dates import WEEKDAYS
from engine.reminders.requests import is_only_a_time, read_answer, read_requests
from tests.reminders.test_reading import NOW
from tests.reminders.test_reminders import URL, said
from tests.scripted_model import prompt_text


def times(request, now, days=60):
    found = []
    for schedule in request.schedules:
        moment = now
        while (moment := schedule.first_after(moment)) and moment < now + timedelta(days=days):
            found.append(moment.astimezone(now.tzinfo))
    return sorted(found)


def course(request):
    due = times(request, NOW)
    return f"{request.text} | {len(due)} from {due[0]:%m-%d} to {due[-1]:%m-%d}"


ENDS = """
Remind me every day at 8am until Friday to take antibiotics | take antibiotics | 2 from 03-05 to 03-06
Remind me to swim every day at 8am till Fri | swim | 2 from 03-05 to 03-06
Remind me every day at 8am to swim through 12 March | swim | 8 from 03-05 to 03-12
Remind me every day until Friday 13 March at 8am to swim | swim | 9 from 03-05 to 03-13
Remind me every day at 8am until Wednesday to swim | swim | 7 from 03-05 to 03-11
Remind me daily at 8am and 8pm until Wednesday to swim | swim | 1 from 03-04 to 03-04
Remind me every day at 8am from Monday until Friday to swim | swim | 5 from 03-09 to 03-13
Remind me daily at 8am and 8pm for 7 days to swim | swim | 14 from 03-04 to 03-11
Remind me every morning about the drops for two weeks. | the drops | 14 from 03-05 to 03-18
For the next week, remind me every night at 9 to swim | swim | 7 from 03-04 to 03-10
Remind me for the next 5 days at 8am to swim | swim | 5 from 03-05 to 03-09
Remind me every 8 hours for five days to take it | take it | 16 from 03-04 to 03-09
Remind me every day at 8 for a month starting Monday to swim | swim | 31 from 03-09 to 04-08
Remind me every Monday for 3 weeks to swim | swim | 3 from 03-09 to 03-23
Remind me every day at 9 except Sundays until 9 March to swim | swim | 4 from 03-05 to 03-09
Remind me every day at 8am to swim until the end of the week | swim | 4 from 03-05 to 03-08
Remind me every day at 8am until the end of the month to swim | swim | 27 from 03-05 to 03-31
Remind me every Monday at 8am until the end of April to swim | swim | 8 from 03-09 to 04-27
Remind me tomorrow to extend it until the end of the year | extend it until the end of the year | 1 from 03-05 to 03-05
Remind me every day at 8am beginning Monday to swim until 11 March | swim | 3 from 03-09 to 03-11
Remind me to swim every day at 8am as of Monday until 11 March | swim | 3 from 03-09 to 03-11
Remind me to swim every day at 8am until 11 March, start Monday | swim | 3 from 03-09 to 03-11
Remind me every day at 8 from Monday until the end of the week to swim | swim | 7 from 03-09 to 03-15
Remind me every day at 8 from 10 April until the end of the month to swim | swim | 21 from 04-10 to 04-30
Remind me every Monday at 9 to plan till the end of the week | plan till the end of the week | 8 from 03-09 to 04-27
Remind me daily at 8 to swim until the end of March 2028 | swim until the end of March 2028 | 60 from 03-05 to 05-03
提醒我到周五交房租 | 交房租 | 1 from 03-06 to 03-06
到周五提醒我交房租 | 交房租 | 1 from 03-06 to 03-06
从4月10日到月底每天八点提醒我吃药 | 吃药 | 21 from 04-10 to 04-30
每天早上八点提醒我吃药，吃到月底 | 吃药 | 27 from 03-05 to 03-31
每天早上八点提醒我吃药，到四月底为止 | 吃药 | 57 from 03-05 to 04-30
每日朝早八點提我食藥，直到下個月尾 | 食藥 | 57 from 03-05 to 04-30
每天早上八点提醒我吃药，到周五为止 | 吃药 | 2 from 03-05 to 03-06
从明天到下周二每天八点提醒我吃药 | 吃药 | 6 from 03-05 to 03-10
连续七天早上八点提醒我吃药 | 吃药 | 7 from 03-05 to 03-11
每晚九点提醒我吃药，连吃两个星期 | 吃药 | 14 from 03-04 to 03-17
每晚九点提醒我吃药，一直吃到3月12号 | 吃药 | 9 from 03-04 to 03-12
每晚九点提醒我吃药，一共十天 | 吃药 | 10 from 03-04 to 03-13
每日朝早八點提我食藥，直到下個禮拜一 | 食藥 | 5 from 03-05 to 03-09
每日朝早八點提我食藥，食足五日 | 食藥 | 5 from 03-05 to 03-09
每日朝早八點提我食足五日藥 | 食藥 | 5 from 03-05 to 03-09
Remind me tomorrow to book a room for 3 days | book a room for 3 days | 1 from 03-05 to 03-05
"""


@pytest.mark.parametrize(("message", "meant"), [line.split(" | ", 1) for line in ENDS.strip().splitlines()])
def test_an_end_is_read(message, meant):
    assert [*map(course, read_requests(message, NOW))] == [meant]


WEEKS = """
Remind me every day except Sunday at 9 to swim | swim | 123456
Remind me every day (except Sunday) at 9 to swim | swim | 123456
Remind me every day at 9 to swim, except on weekends | swim | 12345
Remind me every day but Tue and Sun at 9 to swim | swim | 13456
Remind me on weekdays except Wednesday at 9 to swim | swim | 1245
Remind me every Monday through Thursday except Tuesday to swim | swim | 134
除了星期天,每天早上九点提醒我吃药 | 吃药 | 123456
每天除了周六日早上九点提醒我吃药 | 吃药 | 12345
每天早上九点提醒我吃药，周日除外 | 吃药 | 123456
每日朝早九點提我食藥，除咗禮拜三同禮拜日 | 食藥 | 12456
Remind me every day at 8 except Sunday at 10 to swim | except Sunday at 10 to swim | 1234567
Remind me every day at 8 until I finish the bottle to take it | until I finish the bottle to take it | 1234567
Remind me every day at 8 to go through Friday notes | go through Friday notes | 1234567
Remind me every Monday to plan meals for 7 days | plan meals for 7 days | 1
每晚九点提醒我找到明天的票 | 找到明天的票 | 1234567
每晚九点提醒我吃药，直到吃完为止 | 吃药，直到吃完为止 | 1234567
"""


@pytest.mark.parametrize(("message", "text", "weekdays"), [line.split(" | ") for line in WEEKS.strip().splitlines()])
def test_a_repeat_with_no_readable_end_goes_on_on_these_weekdays(message, text, weekdays):
    [request] = read_requests(message, NOW)
    assert (request.text, {schedule.ends_on for schedule in request.schedules}) == (text, {None})
    assert "".join(sorted(f"{due:%u}" for due in times(request, NOW, days=7))) == weekdays


@pytest.mark.parametrize(
    ("asked", "answer", "meant"),
    [
        ("Remind me to take pills for 7 days", "every day at 8", "take pills | 7 from 03-05 to 03-11"),
        ("Remind me to take pills", "every day at 8 until Friday", "take pills | 2 from 03-05 to 03-06"),
    ],
)
def test_an_end_holds_when_the_time_is_given_later(asked, answer, meant):
    assert is_only_a_time(answer, NOW)
    assert course(read_answer(asked, answer, NOW)) == meant


def test_an_end_before_the_first_time_sets_nothing():
    assert read_requests("Remind me every day at 8am until today to swim", NOW)[0].schedules == []


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.integers(0, 3 * 365 * 24),
    st.sampled_from(["Europe/London", "America/New_York", "Australia/Lord_Howe", "Asia/Hong_Kong"]),
    st.integers(13, 23),
    st.integers(2, 40),
    st.integers(0, 6),
    st.sampled_from(
        [
            "Remind me every day at {hour}:00 for {days} days except {weekday} to swim",
            "Remind me every day except {weekday} at {hour}:00 to swim until {last:%Y-%m-%d}",
            "除了周{han}，每天{hour}点提醒我游泳，连续{days}天",
            "每日{hour}點提我游水，除咗禮拜{han}，直到{last.month}月{last.day}號",
        ]
    ),
)
def test_it_comes_on_each_day_that_was_asked_for_and_no_other(hours_later, zone, hour, days, skipped, form):
    now = (NOW + timedelta(hours=hours_later)).astimezone(ZoneInfo(zone))
    first = now.date() + timedelta(days=now.hour >= hour)
    span = [first + timedelta(days=ahead) for ahead in range(days)]
    message = form.format(hour=hour, days=days, last=span[-1], weekday=WEEKDAYS[skipped], han="一二三四五六日"[skipped])

    [request] = read_requests(message, now)

    assert times(request, now) == [
        datetime.combine(day, time(hour), now.tzinfo) for day in span if day.weekday() != skipped
    ]


def test_the_row_goes_after_the_last_day_by_the_users_clock(clock, make_user):
    user = make_user("mei", timezone="Asia/Hong_Kong")
    create_reminder(user, "pills", datetime(2026, 3, 4, 23, tzinfo=UTC), repeat="daily", ends_on=date(2026, 3, 6))

    for day in 4, 5, 6:
        clock.reach(2026, 3, day, 23)

    assert (said(), Reminder.objects.count()) == (["Reminder: pills"] * 2, 0)


def test_the_api_sets_keeps_and_clears_the_last_day(clock, api):
    fields = {"text": "rent", "due_at": "2026-03-05T09:00:00Z", "repeat": "monthly", "ends_on": "2026-06-05"}
    url = f"{URL}{api.post(URL, fields).json()['id']}/"

    assert api.patch(url, {"text": "the rent"}).json()["ends_on"] == "2026-06-05"
    for fault in {"ends_on": "2026-03-04"}, {"ends_on": "soon"}, {"repeat": "never"}, {"due_at": "2026-07-01T09:00Z"}:
        assert list(api.patch(url, fault).json()["fields"]) == ["ends_on"]
    assert api.patch(url, {"ends_on": None}, format="json").json()["ends_on"] is None


def test_the_page_sets_shows_and_clears_the_last_day(clock, client, alice):
    client.force_login(alice)
    form = {"text": "pills", "day": "2026-03-05", "clock": "09:00", "repeat": "daily", "ends_on": "2026-03-12"}

    assert "Only a reminder that repeats" in client.post("/reminders/", form | {"repeat": "never"}).text
    assert "Every day, until Thursday 12 March 2026" in client.post("/reminders/", form, follow=True).text
    url = f"/reminders/{Reminder.objects.get().pk}/"
    assert 'value="2026-03-12"' in client.get(url).text
    assert "Every day, with no end date" in client.post(url, form | {"ends_on": ""}, follow=True).text


def test_user_and_model_are_told_the_end_and_asking_again_moves_it(chat):
    chat.say("Remind me every day at 8am for 3 days to take antibiotics")
    turn = chat.say("Remind me every day at 8am for 7 days to take antibiotics")

    reminder = Reminder.objects.get()
    last = reminder.due_at.date() + timedelta(days=6)
    told = f"(Every day, until {last:%A} {last.day} {last:%B %Y})"
    assert reminder.ends_on == last
    assert told in turn["reply"]["notices"][-1]["text"]
    assert told in prompt_text(chat.model.chat[-1])


def test_user_and_model_are_told_that_an_unread_end_is_no_end(chat):
    turn = chat.say("Remind me every day at 8am to take antibiotics until I finish the bottle")

    assert "(Every day, with no end date)" in turn["reply"]["notices"][-1]["text"]
    assert "with no end date). Confirm that. Promise no other end" in prompt_text(chat.model.chat[-1])


@pytest.mark.parametrize(
    ("message", "text", "first_day"),
    [
        ("Remind me every day at 8am to take my pills, two on Sunday", "take my pills, two on Sunday", 5),
        ("Remind me every day at 8am to take one but on Sunday take two", "take one but on Sunday take two", 5),
        ("Remind me every morning to prepare for the exam on Friday", "prepare for the exam on Friday", 5),
        ("Remind me every day at 8am to swim starting on Sunday", "swim", 8),
        ("Remind me to swim every day at 8am from Sunday", "swim", 8),
        ("从周日开始每天早上八点提醒我吃药", "吃药", 8),
        ("由聽日起每朝八點提我食藥", "食藥", 5),
    ],
)
def test_a_daily_reminder_waits_only_for_a_day_that_is_named_as_its_start(message, text, first_day):
    [request] = read_requests(message, NOW)

    assert (request.text, times(request, NOW)[0].day) == (text, first_day)
