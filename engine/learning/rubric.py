"""A memory's kind and importance, and whether it is a safety fact or sensitive."""

from dataclasses import dataclass

from engine.kinds import Kind
from engine.language.patterns import fold_each, han, pattern, words
from engine.learning.people import CHINESE_TIE, ENGLISH_TIE, PETS, ties


@dataclass(frozen=True, slots=True)
class Assessment:
    kind: Kind
    importance: int
    safety: bool
    sensitive: bool


_BOUNDARY = pattern(
    r"(?<!did )(?<!have )(?<!has )(?<!had )(?<!n't )(?<!cannot )\b"
    r"(?:don't|doesn't want|never|stop|not|rather you didn't)"
    + r"(?: \w+){0,4}? "
    + words(
        r"""bring(?:ing)?_(?:\w+_){0,3}up brought_up mention(?:ing)?(?!_it\b) talk(?:ing)?_about discuss(?:ing)?
        ask(?:ing|ed)?_(?:me_|them_)?about call(?:ing)?_(?:me|them) be(?:ing)?_called jok(?:e|ing)_about
        remind(?:ed|ing)?_(?:me_|them_)?(?:of|about) lectur\w+"""
    ),
    words("off_limits off-limits"),
    han("不要 别 不想 不愿意? 不喜欢 唔好 唔想 咪 不准")
    + r"(?:再|[跟和同对]我|你|别人|被){0,3}(?:提(?![醒前高供交])|讲起|说起|聊|谈(?!恋爱)|问(?!题)|叫我)"
    + r"(?![了啦喇天]|我了)\h",
)
_SAFETY = pattern(
    words(
        r"""allerg\w+ anaphyla\w+ epipen intoleran\w+ co?eliac diabet\w+ epilep\w+ seizures? asthma\w* inhaler
        cancer leuka?emia lymphoma tumou?r chemo\w* dialysis pacemaker transplant dementia alzheimer\w* parkinson\w*
        copd hiv heart_(?:attack|failure|disease|condition|problems?) angina fibrillation a_stroke
        multiple_sclerosis ha?emophilia (?:kidney|liver)_(?:disease|failure) high_blood_pressure hypertension
        pregnant bipolar schizophreni\w+ medications? medicines?(?<!studies_medicine)(?<!studying_medicine) meds
        pills? prescri(?:bed|ption) \d+_?mg blood_thinners? antidepressants? antibiotics? painkillers? insulin
        aspirin warfarin metformin lithium penicillin ibuprofen paracetamol codeine morphine tramadol methotrexate
        digoxin gabapentin prednis\w+ \w*thyroxine \w*statins?
        \w{3,}(?:pril|sartan|olol|dipine|prazole|oxetine|traline|alopram|azepam|cillin|mycin|xaban|glutide|semide)
        takes?_(?:\w+_){1,2}tablets?"""
    ),
    han(
        """过敏 [对食]\\h{1,6}敏感 糖尿 癫痫 哮喘 癌 肿瘤 化疗 透析 洗肾 起搏器 心脏病 心衰 冠心病 中风 高血压
        血压高 痴呆 失智 脑退化 帕金森 柏金逊 艾滋 怀孕 有咗身己 胰岛素 阿司匹林 阿士匹灵 华法林 二甲双胍 青霉素
        他汀 服用 [吃食服]\\h{0,6}药 降压药 血压药 薄血[丸药] 毫克"""
    ),
)
_HEALTH = pattern(
    words(
        r"""diagnos\w+ illness disease disorder syndrome arthritis migraines? insomnia depress(?:ion|ed) anxiety
        adhd autis\w+ ptsd ocd dyslexi\w+ eczema ibs therapy therapist counsell?ing psychiatrist surgery
        (?:an|hip|knee)_operation (?:hip|knee)_replacement in_hospital wheelchair hearing_aids? deaf
        (?:is|am|partially)_blind disab\w+ chronic cholesterol blood_pressure miscarr\w+ ivf abortion panic_attacks?
        (?:back|knee|joint)_pain bad_(?:back|knee|hip) sober alcoholi\w+ addict(?:ion)? rehab anorexi\w+ bulimi\w+
        self-harm suicid\w+ menopause cataracts? glaucoma osteoporosis tinnitus gout thyroid covid
        broken?_(?:\w+_){0,2}(?:leg|arm|wrist|ankle|hip)"""
    ),
    han(
        """确诊 患有 患上 得了\\h{1,5}[病炎症] 抑郁 忧郁症 焦虑症 失眠 关节炎 痛风 风湿 偏头痛 手术 住院 轮椅 助听器
        残疾 胆固醇 血糖 血压 流产 心理医生 心理咨询 精神科 自闭 白内障 青光眼 骨折 [腰膝背]\\h?[痛疼]
        [胃肝肾肺][病炎] 自杀 自残 戒毒"""
    ),
)
_PRIVATE = pattern(
    words(
        r"""gay lesbian bisexual asexual queer transgender trans non-?binary sex sexual\w* came_out an_affair
        christian catholic protestant muslim jewish hindu buddhist sikh mormon atheist agnostic church mosque
        synagogue religio\w+ prays? ramadan vot(?:es?|ed|ing) democrat republican tory labour_party communist
        socialist trade_union arrested convict\w+ prison jail probation parole criminal_record abused? raped?
        assault\w* undocumented asylum debts? bankrupt\w* evict\w+ owes? overdra\w+ gambling
        behind_on_(?:\w+_)?(?:rent|mortgage)"""
    ),
    han(
        """同性恋 双性恋 跨性别 出柜 性生活 性取向 出轨 外遇 基督 天主教 穆斯林 伊斯兰 佛教 信佛 道教 教会 教堂 宗教
        信耶稣 党员 投票 政治 坐牢 坐监 入狱 被捕 案底 判刑 家暴 性侵 欠债 负债 债务 欠\\h{0,6}[钱万债] 卡数 破产 赌"""
    ),
)
_LIFE_EVENT = pattern(
    words(
        r"""died passed_away widow\w* funeral divorc\w+ separated broke_up split_up married engaged gave_birth
        lost_(?:my|her|his|their)_(?:job|wife|husband|mother|father|mum|mom|dad|son|daughter) laid_off redundant"""
    ),
    han("去世 过世 过身 离世 离婚 分手 结婚 结咗婚 订婚 失业 被裁"),
)
_IDENTITY = pattern(
    r"^(?:my |the user's )?(?:name|nickname|birthday|pronouns|job|hometown)\b",
    r"^(?:i |i'm |i am |is |has |now |currently )*"
    + words(
        r"""(?:live[sd]?|living)_(?:in|at|on|near|alone) moved_(?:back_)?to (?:work(?:s|ed|ing)?)_(?:as|at|for|in)
        from comes?_from grew_up (?:was_)?born retired used_to_(?:work|live|teach) stud(?:y|ies|ying)
        \d+(?:_years|$) goes_by called speaks? vegan vegetarian teach(?:es)? single"""
    ),
    r"^(?:i'm|i am|is|was|(?:i )?used to be) an? (?!(?:\w+ )?(?:fan|bit|little|lover)\b)",
    r"^我?(?:现在|而家|目前)?(?:叫|姓|住|家在|搬|来自|今年\d+|\d+岁|退休|[是系]一?[名个位]|生日|老家)",
    r"^我?(?:现在|而家|目前)?[在喺].{1,12}(?:工作|上班|返工|做|当|教书|读书|上学|长大)",
)
_PLAN = pattern(
    words(
        r"""will going_to plans?_to planning appointment interview exam tomorrow next_(?:week|month|year|\w+day) booked
        hop(?:es|ing)_to intends?_to"""
    ),
    han("打算 计划 准备 将要 明天 后天 听日 下个?(?:周|星期|礼拜|月) 明年 预约 面试 考试 覆诊 复诊"),
)
_PREFERENCE = pattern(
    words(
        r"""likes? loves? enjoys? adores? prefers? favou?rite hates? dislikes? can't_stand cannot_stand fan fond keen
        afraid scared terrified supports hobby"""
    ),
    han("喜欢 喜爱 钟意 中意 最爱 爱好 爱[吃喝看听] 讨厌 憎 怕 兴趣"),
)
_EVENT = pattern(r"^(?:i )?(?:just )?(?:\w{2,}[^e]ed|went|won|bought|got|saw|met|ran|made|took|had|sold)\b", "[了咗]")
_OF_SOMEONE_ELSE = pattern(
    rf"^(?:(?:my|our|their|her|his|the user's) )?(?:\w+(?<!s) )?{ENGLISH_TIE}",
    rf"^(?:我|用户)?[的嘅]?[只个]?{CHINESE_TIE}",
)
_CLOSE = PETS | {
    "mother",
    "father",
    "wife",
    "husband",
    "partner",
    "girlfriend",
    "boyfriend",
    "son",
    "daughter",
    "child",
}
_NAMES_OR_HAS = pattern(words("called named name has have adopted"), han("叫 名字 有 养"))

_USUAL_IMPORTANCE = {Kind.BOUNDARY: 5, Kind.IDENTITY: 4, Kind.HEALTH: 4, Kind.RELATIONSHIP: 3, Kind.PLAN: 3}


def assess(text: str) -> Assessment:
    text = fold_each(text)
    medical = _SAFETY.search(text) is not None
    health = medical or _HEALTH.search(text) is not None
    own = _OF_SOMEONE_ELSE.search(text) is None
    kind = _kind(text, own_health=health and own)
    # A boundary is useless unless the model always sees it, so it is never held back as sensitive.
    sensitive = kind is not Kind.BOUNDARY and (health or _PRIVATE.search(text) is not None)
    return Assessment(kind, _importance(text, kind, medical, own), medical and own, sensitive)


def correct_importance(proposed: int, assessment: Assessment) -> int:
    """A model may move the rubric's figure by one, but only the rubric gives or takes a 5."""
    if assessment.importance == 5:
        return 5
    return max(1, assessment.importance - 1, min(proposed, assessment.importance + 1, 4))


def _kind(text: str, *, own_health: bool) -> Kind:
    if _BOUNDARY.search(text):
        return Kind.BOUNDARY
    if own_health:
        return Kind.HEALTH
    if _PLAN.search(text):
        return Kind.PLAN
    if _IDENTITY.search(text):
        return Kind.IDENTITY
    liking = _PREFERENCE.search(text)
    if _OF_SOMEONE_ELSE.search(text) or (ties(text) and not liking):
        return Kind.RELATIONSHIP
    if liking:
        return Kind.PREFERENCE
    return Kind.EVENT if _EVENT.search(text) or _LIFE_EVENT.search(text) else Kind.FACT


def _importance(text: str, kind: Kind, medical: bool, own: bool) -> int:
    if kind is Kind.BOUNDARY or (medical and own):
        return 5
    close_tie = kind is Kind.RELATIONSHIP and _CLOSE.intersection(ties(text)) and _NAMES_OR_HAS.search(text)
    if medical or close_tie or _LIFE_EVENT.search(text):
        return 4
    return _USUAL_IMPORTANCE.get(kind, 2)
