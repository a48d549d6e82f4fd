"""Reading digits aloud."""

import re

_DIGITS = ("ゼロ", "イチ", "ニ", "サン", "ヨン", "ゴ", "ロク", "ナナ", "ハチ", "キュウ")
_ENGLISH = (
    "ゼロ", "ワン", "ツー", "スリー", "フォー", "ファイブ", "シックス", "セブン", "エイト", "ナイン", "テン",
    "イレブン", "トゥエルブ",
)  # fmt: skip
_PLACES = ((1000, "セン"), (100, "ヒャク"), (10, "ジュウ"))
_FUSED = {
    "サンセン": "サンゼン", "ハチセン": "ハッセン", "サンヒャク": "サンビャク", "ロクヒャク": "ロッピャク",
    "ハチヒャク": "ハッピャク",
}  # fmt: skip
ROMAN = dict(zip(("II", "III", "IV", "VI", "VII", "VIII", "IX"), _ENGLISH[2:5] + _ENGLISH[6:10], strict=True))

COUNTERS = {
    "年": "ネン", "月": "ガツ", "日": "ニチ", "時間": "ジカン", "時": "ジ", "分": "フン", "秒": "ビョウ", "人": "ニン",
    "号": "ゴウ", "回": "カイ", "階": "カイ", "期": "キ", "世紀": "セイキ", "世代": "セダイ", "世": "セイ",
    "歳": "サイ", "本": "ホン", "番": "バン", "次": "ジ", "代": "ダイ", "丁目": "チョウメ", "系": "ケイ", "形": "ガタ",
    "型": "ガタ", "円": "エン", "章": "ショウ", "周年": "シュウネン", "つ": "ツ", "匹": "ヒキ", "個": "コ",
    "巻": "カン", "点": "テン",
}  # fmt: skip
_DAYS = {
    1: "", 2: "フツカ", 3: "ミッカ", 4: "ヨッカ", 5: "イツカ", 6: "ムイカ", 7: "ナノカ", 8: "ヨウカ", 9: "ココノカ",
    10: "トオカ", 14: "ジュウヨッカ", 20: "ハツカ", 24: "ニジュウヨッカ",
}  # fmt: skip
_THINGS = ("ヒトツ", "フタツ", "ミッツ", "ヨッツ", "イツツ", "ムッツ", "ナナツ", "ヤッツ", "ココノツ")
_IRREGULAR = {
    **{(f"{day}", "日"): reading for day, reading in _DAYS.items()},
    **{(f"{count}", "つ"): reading for count, reading in enumerate(_THINGS, 1)},
    ("1", "人"): "ヒトリ", ("2", "人"): "フタリ", ("4", "月"): "シガツ", ("7", "月"): "シチガツ",
    ("9", "月"): "クガツ", ("7", "時"): "シチジ", ("9", "時"): "クジ", ("3", "本"): "サンボン",
    ("3", "匹"): "サンビキ", ("3", "分"): "サンプン", ("4", "分"): "ヨンプン",
}  # fmt: skip
_CLIPPED = re.compile(
    "(?:(?<=[イハ])チ|(?<=ジュ)ウ)(?=/[カキケコサシセチテハヒフホ])|(?<=[ロャ])ク(?=/[カキケコハヒフホ])"
)
_AS_P = str.maketrans("ハヒフヘホ", "パピプペポ")


def in_japanese(number: str) -> str:
    """2024 is ニセンニジュウヨン, 3.5 is サンテンゴ, and 04 is ゼロヨン."""
    whole, *fractions = number.split(".")
    parts = [_whole(whole), *(_one_by_one(digits) if len(fractions) == 1 else _whole(digits) for digits in fractions)]
    return "テン".join(parts).replace("イチテン", "イッテン", int(whole == "1"))


def in_english(number: str) -> str | None:
    """For the small numbers that follow a Latin word."""
    return _ENGLISH[int(number)] if number in map(str, range(len(_ENGLISH))) else None


def counted(number: str, counter: str) -> str | None:
    """A number with one of `COUNTERS`. None for 1日, which is read in two ways."""
    if (number, counter) in _IRREGULAR:
        return _IRREGULAR[number, counter] or None
    count, unit = in_japanese(number), COUNTERS[counter]
    if count.endswith("ヨン") and counter in ("年", "時", "時間", "人", "円"):
        count = count[:-1]
    count = _CLIPPED.sub("ッ", f"{count}/{unit}").partition("/")[0]
    return count + (unit[0].translate(_AS_P) + unit[1:] if count.endswith("ッ") else unit)


def _whole(digits: str) -> str:
    if digits[0] == "0" or len(digits) > 8:
        return _one_by_one(digits)
    myriads, rest = divmod(int(digits), 10_000)
    parts = [_whole(str(myriads)) + "マン"] if myriads else []
    for size, word in _PLACES:
        digit, rest = divmod(rest, size)
        if digit:
            part = word if digit == 1 else _DIGITS[digit] + word
            parts.append(_FUSED.get(part, part))
    return "".join(parts) + (_DIGITS[rest] if rest else "")


def _one_by_one(digits: str) -> str:
    return "".join(_DIGITS[int(digit)] for digit in digits)
