"""What a string's own letters say of its being one whole name. Each test takes the string in NFKC."""

import re

_UNIT = (
    r"[kmgtμc]?(?:b|bps|hz|w|wh|v|a|ah|g|m|l|s|cal|pa|px|bit|byte)|mmhg|[rb]pm|dpi|ppi|fps|ch|cc|db|inch|km/h|m?p|[%°]c?"
    r"|度|円|ドル|年[度代]?|世紀|[かカヶ]?月|日|時間?|分|秒|人|名|個|回|歳|位|型|インチ|[万億千]|[x×]|[ap]m"
)
_FUNCTION_WORD = "a|an|and|are|as|at|by|for|from|in|is|of|on|or|the|to|vs|with|your"
_BRACKETS = tuple(zip("(「『[【<〈《“{", ")」』]】>〉》”}", strict=True))
_AMOUNT = re.compile(rf"(?:[AP]M|紀元前|明治|大正|昭和|平成|令和)?(?:[\d\W_]|(?<=\d) ?(?i:{_UNIT}))+")
_BAD_START = re.compile(
    r"(?i:v|ver|vol|no|rev|part)[. ]*[\d.]+$"
    r"|(?![.#@]\w|[「『(])[\W_ーぁぃぅぇぉっゃゅょんァィゥェォッャュョン々]"
    rf"|(?:{_FUNCTION_WORD}) "
    r"|(?:東京都|北海道|(?:大阪|京都)府|[一-鿿]{2,3}県)(?!立).{1,8}[市区町村郡]$"  # two places
    r"|(?:東京|大阪|京都)(?:・[一-鿿]+|.{1,3}区)$|[ァ-ヺー]{3,}州[ァ-ヺー・]+$"
    r"|(.)\1\1+$(?<![A-Z])|\.[a-z]{1,4}$|[一二三四五六七八九十百千万億]+[人円回個度年月日]$"
    r"|[ぁ-ん]{2}$"  # as a name it is far rarer than as particles
)
_BAD_END = re.compile(
    rf"(?:[-,、・/:;=&|_]|[A-Za-z]{{4}}\.(?<!Corp\.)| (?:{_FUNCTION_WORD})"
    r"|..[都道府県市区町村]内)$"
)
_BREAK = re.compile(r" [-–—|/·]+ | /|/ |\.\.\.|//|\. (?<=[a-z]\. )[A-Z][a-z]+ |[\ufffd〓]")
_DOUBTFUL = re.compile(
    r"(?<![\d.])\d+\.\d+\.\d+"  # one release of many
    r"|^[\d.]+ |^[a-z]+ [a-z]|[^ -~] +\S+ |[一-鿿ぁ-ん] | [ 一-鿿ぁ-ん]|[:/=、,。()「」【】]"
    r"|.[都道府県].+[市区町村郡]|[市区郡].+\d|^(?:東京|大阪|京都|神奈川|米|英|仏|独|[ァ-ヺー]+)・[一-鿿]"
    r"|^[一-鿿]{2,4}店$|^第?\d+回|..(?:シリーズ|系|版|風|用|向け|たち|役|編|モデル|ユーザー|ファン)$|^(.{2,}) ?\1$"
)
_HONOURED = re.compile(r".+(?:氏|さん|選手|容疑者|被告)")
_CODE = re.compile(r"(?=.*[A-Z])(?=.*[-\d])(?!\d+[A-Z]$)[A-Z\d][-.A-Z\d]{2,}[a-z]?")
_CAPITALISED = re.compile(r"[a-z]?[A-Z][-A-Za-z\d]*(?: [a-z]?[A-Z\d][-.A-Za-z\d]*){1,4}")
_SENTENCE_END = re.compile(
    r"(?:[いうくすたっつてでだなねのぶむるれろよわかぞさせんを]|[ぁ-ん][ー〜~!?])[!?〜~。.]*$",
)
_HIRAGANA = re.compile("[ぁ-んー]+")
_PHRASE = re.compile(r"[一-鿿ァ-ヺーA-Za-z][のはがをにともでへ][一-鿿ァ-ヺA-Za-z]")


def is_amount(name: str) -> bool:
    """A number with any unit, a date or a telephone number."""
    return _AMOUNT.fullmatch(name) is not None


def is_malformed(name: str) -> bool:
    """An amount, a piece of a headline, half a quotation, or an address."""
    if is_amount(name) or _BAD_START.match(name) or _BAD_END.search(name[-6:]):
        return True
    if name.isalnum():
        return False
    is_unbalanced = any(name.count(left) != name.count(right) for left, right in _BRACKETS)
    return is_unbalanced or not name.isprintable() or _BREAK.search(name) is not None


def is_honoured(name: str) -> bool:
    return _HONOURED.fullmatch(name) is not None


def is_doubtful(name: str) -> bool:
    """It may be a list, an address, or a name with something attached, though some titles look so too."""
    return _DOUBTFUL.search(name) is not None


def is_sentence(name: str) -> bool:
    return _SENTENCE_END.search(name) is not None


def is_wordy(name: str) -> bool:
    """It reads as a phrase or a sentence, so it may be only something that was said."""
    return is_sentence(name) or _PHRASE.search(name) is not None


def is_code(name: str) -> bool:
    """A model number or a standard: ZQ-07B, H.264."""
    return _CODE.fullmatch(name) is not None


def is_capitalised(name: str) -> bool:
    """Several Latin words, as English writes a name."""
    return _CAPITALISED.fullmatch(name) is not None


def is_hiragana(name: str) -> bool:
    return _HIRAGANA.fullmatch(name) is not None
