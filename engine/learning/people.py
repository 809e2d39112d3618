"""The people and pets that a sentence names by their tie to the user."""

from engine.language.patterns import fold_each, han, pattern, words

# The usual word for each tie, then its other names.
_PEOPLE = """
mother mum mom mummy mommy mam 妈妈 母亲 老妈 阿妈 妈咪 妈
father dad daddy 爸爸 父亲 老爸 阿爸 老豆 老窦 爹哋 爸
parent 父母 爸妈
wife 妻子 老婆 太太 媳妇
husband hubby 丈夫 老公
partner spouse fiance fiancee fiancé fiancée 伴侣 老伴 爱人 未婚夫 未婚妻
girlfriend 女朋友 女友
boyfriend 男朋友 男友
ex ex-wife ex-husband ex-girlfriend ex-boyfriend 前妻 前夫 前任 前度 前男友 前女友
son 儿子 个仔 大仔 细仔 阿仔 囝囝
daughter 女儿 闺女 个女 大女 细女 阿女 囡囡
child children kid baby toddler twin 孩子 小孩 宝宝 仔女
sister sis
姐姐 家姐 姊姊 姐
妹妹 细妹 阿妹 妹
brother
哥哥 大佬 阿哥 哥
弟弟 细佬 弟
grandmother grandma granny gran nan nana 奶奶 嫲嫲 阿嫲 祖母
外婆 姥姥 婆婆 阿婆
grandfather grandpa grandad granddad 爷爷 阿爷 祖父
外公 姥爷 公公
grandson 孙子 外孙 孙仔 个孙
granddaughter 孙女 外孙女 个孙女
grandchild grandchildren grandkid
aunt auntie aunty 阿姨 姑姑 姑妈 姨妈
uncle 叔叔 舅舅 舅父 伯伯
cousin 表哥 表姐 表弟 表妹 堂哥 堂姐 堂弟 堂妹
niece 侄女 外甥女
nephew 侄子 外甥
mother-in-law 岳母 外母
father-in-law 岳父 外父
sister-in-law 嫂子
brother-in-law 姐夫
daughter-in-law 儿媳 新抱
son-in-law 女婿
stepmother stepmum stepmom
stepfather stepdad
stepson
stepdaughter
friend mate buddy pal 朋友 闺蜜
neighbour neighbor 邻居 街坊
boss manager supervisor 老板 上司 老细
colleague coworker co-worker 同事
flatmate roommate housemate 室友
classmate 同学
landlord landlady 房东 业主
"""
_PETS = """
dog puppy pup 狗狗 小狗 狗仔 狗
cat kitten kitty 猫咪 小猫 猫仔 猫
rabbit bunny 兔子
hamster 仓鼠
parrot 鹦鹉
budgie
tortoise turtle 乌龟
goldfish 金鱼
horse pony
ferret
gerbil
canary
lizard gecko
pet 宠物
"""
_BREEDS = (
    "greyhound labrador retriever terrier spaniel poodle beagle collie bulldog husky corgi dachshund whippet tabby"
)
_PETS += "\n".join(_BREEDS.split())
TIES = {name: line.split()[0] for line in (_PEOPLE + _PETS).splitlines() for name in line.split()}
PETS = frozenset(TIES[name] for name in _PETS.split())

_LONGEST_FIRST = sorted(TIES, key=len, reverse=True)
ENGLISH_TIE = words(" ".join(f"{name}s?" for name in _LONGEST_FIRST if name[0].isascii()))
# 个女 is a daughter, but 个女生 is any girl.
CHINESE_TIE = (
    han(" ".join(name for name in _LONGEST_FIRST if not name[0].isascii())) + "(?!(?<=个女)[朋友生孩人仔儿同])"
)
TIE = pattern(ENGLISH_TIE, CHINESE_TIE)


def _tie_named(word: str) -> str:
    return TIES.get(word) or TIES[word.removesuffix("s")]


def ties(text: str) -> list[str]:
    return [_tie_named(found[0]) for found in TIE.finditer(fold_each(text))]
