"""The usual shapes of a lasting fact. Each function takes folded text with its dates taken out."""

from engine.language.patterns import han, pattern, words
from engine.learning.people import CHINESE_TIE, ENGLISH_TIE
from engine.learning.verbs import ADVERB, PAST, UNINFLECTED

_I = rf"^(?:i|we) (?:{ADVERB} |do |don't |do not |can |can't |cannot )*"
_VAGUE_OBJECT = r"(?! (?:how|when|what|the way|the idea|the sound|so|all|being able|to hear)\b)"
_STATE_OR_HABIT = words(
    """live work own keep love like enjoy adore prefer hate dislike detest stand play drive ride study teach speak
    grow collect swim run cycle sing paint bake knit eat drink smoke support volunteer wear attend suffer coach
    practi[sc]e commute rent manage come_from go_by go_to_(?:\\w+_)?(?:school|college|university|church) used_to
    take(?=_(?:vitamin_)?\\w+$) want_to_(?:be_an?|become|learn|visit|see_the) would_(?:like|love)_to_(?:learn|visit)"""
)
_OFTEN = words(r"every each daily weekly (?:once|twice|times)_a \w+days weekends regularly religiously")
_BEING = words(
    r"""an?_(?!bit|little|mess|idiot|fool|failure|burden|loser) \d+(?=$|_years) [\w-]+_years_old from called named
    married engaged divorced widowed single retired unemployed self-employed vegan vegetarian left-handed
    colou?r-?blind afraid scared terrified fond keen into based (?:crazy|mad|passionate)_about obsessed
    interested_in learning studying volunteering training_for saving_(?:up_)?for moving getting_married expecting
    living_in working_(?:as|at|for) (?:writing|building|restoring)_an? planning_an? dating teetotal fluent
    in_(?:year|grade)_\d+ [a-z]{2,}(?:ese|ish|ican|dian|lian)$"""
)
_MILESTONE = words(
    r"""moved relocated adopted rescued sold stopped quit gave_up given_up retired graduated married divorced joined
    switched grew_up studied lived worked_(?:as|at|for) was_born was_raised became turned_\d+ took_up passed_my
    broke_up split_up lost_my_job left_my_job left_(?!home|early|work|already|late)\w+$
    started_(?:an?_(?:new_)?job|work\w*|learning|studying|taking|at|school|university)
    got_(?:married|engaged|divorced|promoted|fired|rid) changed_(?:jobs?|my_name)"""
)
_BIG_THING = rf"(?:{ENGLISH_TIE}|{words('job house flat apartment car van boat bike motorbike degree piano tattoo')})"
_ATTRIBUTE = words(
    """name nickname birthday anniversary favou?rite job hobby hobbies home hometown major degree pronouns car address
    number e-?mail blood_type language school doctor dentist teacher size"""
)
_CHINESE_ADVERBS = han(
    "现在 而家 依家 目前 已经 以前 一直 平时 从小 真的 真系 [也还仲都最很好超不唔] 非常 特别 不再 不太 唔系好 "
    "刚 啱啱 最近 经常 成日 从来"
)
_LASTING = pattern(
    rf"{_I}{_STATE_OR_HABIT}{_VAGUE_OBJECT}",
    rf"{_I}(?!{UNINFLECTED}|{ADVERB}|am\b)[a-z]+ .*{_OFTEN}",
    rf"{_I}have (?!to\b|the\b|been\b|had\b|so\b|{PAST}|{ADVERB} |\w+en\b|(?:done|gone)\b)",
    rf"{_I}have (?:{ADVERB} )?(?:been (?:\w+ing|an?|married|vegan|vegetarian)\b.*\b(?:years?|since)"
    rf"|{words('lived played loved liked hated wanted_to_(?:learn|visit|be_an?)')})",
    rf"{_I}(?:am|are) (?:{ADVERB} |not |very ){{0,6}}{_BEING}",
    rf"(?:{_I}(?:have |had )?|^(?=\w+ \w+ \w))(?:{ADVERB} )?"
    rf"(?:{_MILESTONE}|(?:got|bought) an? (?:[\w-]+ ){{0,2}}{_BIG_THING})",
    r"^been (?:an? \w+|\w+ing|married|vegan|vegetarian)\b.*\b(?:years?|since)",
    rf"^(?:my|our) (?:\w+ ){{0,2}}{_ATTRIBUTE}.{{0,30}} (?:is|are|was) ",
    rf"\b(?:is|are) (?:still )?(?:one of )?my (?:[\w-]+ )?(?:favou?rite|hobby|passion|job|{ENGLISH_TIE})",
    r"^(?:you can |just |please )?call me (?!back|later|when|at\b|on\b|tomorrow|an?\b)",
    rf"^(?:my|our) (?:[\w'-]+ ){{0,2}}{ENGLISH_TIE}(?:'s [\w ]{{1,20}})?,?(?: \w+,?)? (?:{ADVERB} )?"
    r"(?!(?:is|are) (?:being|so|such|not being|(?!called|studying|learning|moving|expecting)\w+ing\b|asleep|here"
    r"|out|cute|right)"
    r"|says|thinks|keeps \w+ing|was(?! born| diagnosed))"
    rf"(?:(?:is|are|has|have|live|\w{{2,}}s|doesn't|can't)\b|died|passed away|{_MILESTONE}|was diagnosed)",
    rf"^(?:我[们哋]?)?{_CHINESE_ADVERBS}*"
    + han(
        r"""住(?!手|口)[在喺]?\h 搬 来自 喜欢(?![它他她]) [钟中]意(?!佢) 爱[吃喝看听] 讨厌 憎 养 戒 退[了咗]?休
        辞[职咗了] 毕[了咗]?业 结[了咗]?婚 离[了咗]?婚 [在喺]?学\h
        [在喺].{1,12}(?:工作|上班|返工|[做当教读]|长大|出生|出世) 每[天日周晚朝个年] 逢 今年\w+岁 \d+岁
        [换转][了咗]?[工行去到] 跳槽 入职 改行 [吃食][素斋]"""
    ),
    rf"^我{_CHINESE_ADVERBS}*"
    + han(
        r"""叫(?![你他她佢了咗外]) 姓 [是系](?!说|话|想|不是|咪|觉得|因为|真) 有(?![点啲些时事空个嘢]) 有个(?!问题)
        做\h{2,5}[嘅的]$ 怕 会[弹说讲拉] 识[弹讲] (?<=[不唔再])[吃食喝饮] 抽烟 吸烟 食烟 开\h{0,4}车$ 揸
        买[了咗]一?[辆架套间层] 今年[一二三四五六七八九十]+
        [的嘅个]?(?:名字?|生日|老家|家乡|乡下|工作[是系]|职业|爱好|兴趣|专业|家[在住有]|屋企[喺有])"""
    ),
    rf"^我?[的嘅]?[只个]?[大小二]?{CHINESE_TIE}.{{0,6}}?"
    + han(
        """叫(?![我佢他她]) 名 住 [是系] 有(?![点啲]) 喜欢 钟意 岁 工作 上班 返工 [读做当] 搬 去世 过世 过身 过咗身
        结婚 生日 退休 过敏 敏感"""
    ),
    rf"[是系]我[的嘅]?(?:最爱|最喜欢|最钟意|{CHINESE_TIE})",
)
_OWN_HEALTH = pattern(
    rf"{_I}(?:am (?!reading|watching|worried|researching)|have|had|take|use|(?:was|got) (?:diagnosed|prescribed)"
    r"|need|broke|started)",
    r"allergic to|my (?:\w+ )?(?:allergy|asthma|diabetes|dose)|my doctor (?:put|has put|prescribed|switched)",
    r"我(?![看睇读听想])|对.{1,8}(?:过敏|敏感)",
)
_APPOINTMENT = pattern(
    words(
        r"""dentist doctor hospital appointment interview exam test flight flying wedding surgery operation trip
        holiday vacation visit\w* party concert deadline funeral starts? starting moving
        going_to_(?!be\b|bed|sleep|have|make|get)\w+ seeing check-?up race"""
    ),
    han(
        """牙医 医生 医院 覆诊 复诊 面试 见工 考试 飞 婚礼 新工 开学 入职
        手术 旅行 旅游 出差 体检 搬 要去 会去 比赛 演唱会"""
    ),
)


def is_lasting(clause: str) -> bool:
    return _LASTING.search(clause) is not None


def is_own_health(clause: str) -> bool:
    """Of a clause that speaks of health."""
    return _OWN_HEALTH.match(clause) is not None


def is_appointment(clause: str) -> bool:
    """Of a clause whose date is still to come."""
    return _APPOINTMENT.search(clause) is not None
