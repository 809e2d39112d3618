from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.reminders.requests import is_only_a_time, read_answer, read_requests
from engine.reminders.schedule import Repeat, Schedule

LONDON = ZoneInfo("Europe/London")
NOW = datetime(2026, 3, 4, 10, 20, tzinfo=LONDON)  # A Wednesday.


def described(request):
    def one(schedule):
        repeat = "" if schedule.repeat == Repeat.NEVER else f" {schedule.repeat}"
        every = f"*{schedule.every}" if schedule.every > 1 else ""
        return f"{schedule.first_after(NOW).astimezone(LONDON):%m-%d %H:%M}{repeat}{every}"

    return f"{request.text} @ {', '.join(map(one, request.schedules)) or '?'}".strip()


REQUESTS = """
Remind me at nine tomorrow to take my pills | take my pills @ 03-05 09:00
Could you please remind me to call Dr. Wong tomorrow at 3? | call Dr. Wong @ 03-05 15:00
Remind me to call Ms. Lee tomorrow at 5pm | call Ms. Lee @ 03-05 17:00
remind me in 20 minutes to check the oven, thanks | check the oven @ 03-04 10:40
Remind me in an hour and a half to move the car | move the car @ 03-04 11:50
remind me in half an hour | @ 03-04 10:50
Remind me every day except tomorrow at 9 to take pills | except tomorrow to take pills @ 03-05 09:00 daily
Remind me daily at 9 but not on Saturday or Sunday to jog | jog @ 03-05 09:00 weekdays
Remind me every Saturday to Monday at 9 to run | run @ 03-09 09:00 weekly, 03-07 09:00 weekly, 03-08 09:00 weekly
Remind me every Monday, Thursday to Friday at 9 to go | go @ 03-09 09:00 weekly, 03-05 09:00 weekly, 03-06 09:00 weekly
每周日到周一早上九点提醒我跑步 | 跑步 @ 03-09 09:00 weekly, 03-08 09:00 weekly
Remind me at Christmas to call Bob | call Bob @ ?
Remind me at nine to lock up | lock up @ 03-04 21:00
Remind me at 9 to take 2 pills | take 2 pills @ 03-04 21:00
Remind me at 8 a.m. to ring Pat | ring Pat @ 03-05 08:00
Remind me at 06:30 on Friday to leave | leave @ 03-06 06:30
Tonight at half past seven, remind me to put the bins out. | put the bins out @ 03-04 19:30
remind me at quarter to five to feed Bo | feed Bo @ 03-04 16:45
Remind me tomorrow at nine thirty about the plumber | the plumber @ 03-05 09:30
Remind me tomorrow to book a table for Friday | book a table for Friday @ 03-05 09:00
Remind me at 8pm that the dentist is tomorrow | the dentist is tomorrow @ 03-04 20:00
Remind me at 2pm to leave for my 3pm class | leave for my 3pm class @ 03-04 14:00
Remind me on 12 Apr at noon to pay the rent | pay the rent @ 04-12 12:00
Remind me next Tuesday evening to ring Sam | ring Sam @ 03-10 18:00
Remind me at midnight to sleep | sleep @ 03-05 00:00
Set a reminder for 5pm to water the fern | water the fern @ 03-04 17:00
Don't forget to remind me in 3 days to renew it | renew it @ 03-07 09:00
Wake me up at 6 tomorrow | @ 03-05 06:00
The dentist is tomorrow at 3. Remind me an hour before. | The dentist is tomorrow at 3 @ 03-05 14:00
Remind me every day at nine to take my pills | take my pills @ 03-05 09:00 daily
Remind me to take my pills every evening at 8 | take my pills @ 03-04 20:00 daily
Remind me daily at 8am and 8pm to use the drops | use the drops @ 03-05 08:00 daily, 03-04 20:00 daily
Remind me every Monday and Thursday at 7am to swim | swim @ 03-09 07:00 weekly, 03-05 07:00 weekly
Remind me on weekdays at 7:15 to pack lunch | pack lunch @ 03-05 07:15 weekdays
Remind me every other day at 11 to water it | water it @ 03-04 11:00 daily*2
Remind me every 8 hours to take the antibiotic | take the antibiotic @ 03-04 18:20 hourly*8
Remind me on the 1st of every month to pay Al | pay Al @ 04-01 09:00 monthly
Remind me every year on May 5th to ring Jo | ring Jo @ 05-05 09:00 yearly
Remind me at 1pm to eat and remind me at 5pm to walk | eat @ 03-04 13:00; walk @ 03-04 17:00
Remind me tomorrow morning that the dentist is at 3 | the dentist is at 3 @ 03-05 09:00
Remind me about the dentist tomorrow | the dentist @ 03-05 09:00
Hi Mia remind me on Mon at 9 to call | call @ 03-09 09:00
Don't let me forget to call Sam at 5 | call Sam @ 03-04 17:00
Remind me on Christmas Day at 10am to ring Al | ring Al @ ?
Remind me at 3pm EST to call | call @ ?
Remind me to take pills at 8 and 8 every day | take pills @ ?
Remind me to buy milk | buy milk @ ?
Remind me later to buy milk | buy milk @ ?
Remind me next week at 9 to buy milk | buy milk @ ?
Remind me today at 8am to buy milk | buy milk @ ?
Remind me on 30 February to buy milk | buy milk @ ?
Remind me at 27:00 to buy milk | buy milk @ ?
Remind me on 3/4 at 9 to buy milk | buy milk @ ?
聽朝九點提我食藥 | 食藥 @ 03-05 09:00
唔該今晚八點半提我打電話俾阿女 | 打電話俾阿女 @ 03-04 20:30
聽日晏晝三點三提我去飲茶 | 去飲茶 @ 03-05 15:15
半個鐘之後提我熄火 | 熄火 @ 03-04 10:50
三個字後提我收衫啦 | 收衫 @ 03-04 10:35
逢星期一、三朝早七點提我游水 | 游水 @ 03-09 07:00 weekly, 03-11 07:00 weekly
每晚十點記得提我滴眼藥水 | 滴眼藥水 @ 03-04 22:00 daily
聽朝七點叫我起身 | 起身 @ 03-05 07:00
明天早上九点提醒我吃药 | 吃药 @ 03-05 09:00
请提醒我下周三下午2:30去银行 | 去银行 @ 03-11 14:30
提醒我下午一点喝一点水 | 喝一点水 @ 03-04 13:00
十分钟后提醒我关火，谢谢 | 关火 @ 03-04 10:30
一个半小时后提醒我出门 | 出门 @ 03-04 11:50
每天早上八点和晚上八点提醒我量血压 | 量血压 @ 03-05 08:00 daily, 03-04 20:00 daily
每周五六点提醒我倒垃圾 | 倒垃圾 @ 03-06 18:00 weekly
每个月15号提醒我交房租 | 交房租 @ 03-15 09:00 monthly
你能在4月2日上午十点零五分提醒我开会吗？ | 开会 @ 04-02 10:05
今晚八点提醒我明天九点开会 | 明天九点开会 @ 03-04 20:00
今晚十二点提醒我抢票 | 抢票 @ 03-05 00:00
我后天下午三点看牙医，提前半小时提醒我 | 我后天下午三点看牙医 @ 03-06 14:30
明早提醒我下午三点开会 | 下午三点开会 @ 03-05 09:00
帮我设个明天九点的提醒，吃药 | 吃药 @ 03-05 09:00
提醒我明天九点问医生吃什么药 | 问医生吃什么药 @ 03-05 09:00
提醒我多喝一点水 | 多喝一点水 @ ?
陣間提我買奶 | 買奶 @ ?
"""


@pytest.mark.parametrize(("message", "meant"), [line.split(" | ") for line in REQUESTS.strip().splitlines()])
def test_a_request_is_read(message, meant):
    assert "; ".join(map(described, read_requests(message, NOW))) == meant


NO_REQUESTS = """
Remind me what my sister is called
Can you remind me when my appointment is tomorrow?
Remind me, is the dentist at 3 tomorrow?
Remind me again what I said at 9
Remind me of my sister's name
That reminds me, I have the dentist at 3 tomorrow
You remind me of my son
These songs remind me to be grateful every day
Don't remind me at 9
Why didn't you remind me at 9 to take my pills?
I asked Sam to remind me at 9
She wrote "please remind me at 9 to call" on it
The birds wake me up at 5 every morning
提醒我一下我妹妹叫什么名字
提我吓我個女叫咩名
这倒提醒我了，明天九点要开会
妈妈每天提醒我吃药
谢谢你提醒我明天开会
唔好提我老公
叫我小明
医生叫我明天九点去
"""


@pytest.mark.parametrize("message", NO_REQUESTS.strip().splitlines())
def test_other_talk_of_reminding_sets_nothing(message):
    assert read_requests(message, NOW) == []


@pytest.mark.parametrize(
    ("asked", "answer", "meant"),
    [
        ("Remind me to buy milk", "At 5 tomorrow, please", "buy milk @ 03-05 17:00"),
        ("Remind me later to buy milk", "5", "buy milk @ 03-04 17:00"),
        ("Remind me next week to buy milk", "at 5", "buy milk @ ?"),
        ("提我買奶", "聽朝十點啦", "買奶 @ 03-05 10:00"),
    ],
)
def test_an_answer_gives_the_missing_time(asked, answer, meant):
    assert is_only_a_time(answer, NOW)
    assert described(read_answer(asked, answer, NOW)) == meant


def test_a_sentence_with_a_time_in_it_is_no_answer():
    assert not is_only_a_time("I saw Pat at 5 today", NOW)


PIECES = """remind_me please at every in to 0 9 31 99 999 : . pm half past tomorrow Monday February the 31st
hours before and other until for days except 连续 除了 为止
提醒我 每 隔 零 十 廿 点 半 个 字 号 月 后 星期 天 到 \0 İ ß ㍘ ٣ ²"""


@given(st.lists(st.sampled_from([*PIECES.split(), " ", " ", " "]), max_size=12), st.sampled_from(["", " "]))
def test_any_time_that_is_read_is_in_the_future(pieces, gap):
    for request in read_requests("Remind me " + gap.join(pieces).replace("_", " "), NOW):
        assert all(schedule.first_after(NOW) > NOW for schedule in request.schedules)


def times(schedule, count):
    moment = schedule.start - timedelta(seconds=1)
    return [f"{(moment := schedule.first_after(moment)).astimezone(LONDON):%m-%d %H:%M}" for _ in range(count)]


def test_a_time_that_the_clocks_skip_comes_late_once():
    nightly = Schedule(datetime(2026, 3, 28, 1, 30, tzinfo=LONDON), Repeat.DAILY)
    assert times(nightly, 3) == ["03-28 01:30", "03-29 02:30", "03-30 01:30"]


def test_a_time_that_the_clocks_repeat_comes_once():
    nightly = Schedule(datetime(2026, 10, 24, 1, 30, tzinfo=LONDON), Repeat.DAILY)
    assert times(nightly, 3) == ["10-24 01:30", "10-25 01:30", "10-26 01:30"]


def test_the_last_day_comes_back_after_a_short_month():
    monthly = Schedule(datetime(2026, 1, 31, 9, tzinfo=LONDON), Repeat.MONTHLY)
    assert times(monthly, 3) == ["01-31 09:00", "02-28 09:00", "03-31 09:00"]


@given(
    st.sampled_from(["Europe/London", "America/New_York", "Australia/Lord_Howe", "Asia/Hong_Kong"]),
    st.sampled_from([Repeat.DAILY, Repeat.WEEKDAYS, Repeat.WEEKLY, Repeat.MONTHLY]),
    st.integers(0, 3000 * 24),
)
def test_a_repeat_keeps_its_hour_and_skips_nothing(zone, repeat, hours_later):
    start = datetime(2026, 1, 5, 9, tzinfo=ZoneInfo(zone))
    moment = start.astimezone(UTC) + timedelta(hours=hours_later)
    due = Schedule(start, repeat).first_after(moment)
    longest = {Repeat.DAILY: 1, Repeat.WEEKDAYS: 3, Repeat.WEEKLY: 7, Repeat.MONTHLY: 31}[repeat]
    assert due.astimezone(start.tzinfo).hour == 9
    assert moment < due <= moment + timedelta(days=longest, hours=1)
