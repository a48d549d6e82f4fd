"""The legal form in an organisation's name: 株式会社, (株), Inc."""

import re
from typing import NamedTuple

from hatsumimi.names.kana import plain

# Each form, its reading, and the abbreviations that stand in brackets.
_FORMS = """
株式会社 カブシキガイシャ 株
有限会社 ユウゲンガイシャ 有
合同会社 ゴウドウガイシャ 同
合資会社 ゴウシガイシャ 資
合名会社 ゴウメイガイシャ 名
相互会社 ソウゴガイシャ 相
一般社団法人 イッパンシャダンホウジン 一社
公益社団法人 コウエキシャダンホウジン 公社
社団法人 シャダンホウジン 社
一般財団法人 イッパンザイダンホウジン 一財
公益財団法人 コウエキザイダンホウジン 公財
財団法人 ザイダンホウジン 財
特定非営利活動法人 トクテイヒエイリカツドウホウジン 特非
認定特定非営利活動法人 ニンテイトクテイヒエイリカツドウホウジン
NPO法人 エヌピーオーホウジン
認定NPO法人 ニンテイエヌピーオーホウジン
独立行政法人 ドクリツギョウセイホウジン 独
地方独立行政法人 チホウドクリツギョウセイホウジン 地独
国立研究開発法人 コクリツケンキュウカイハツホウジン 国研
国立大学法人 コクリツダイガクホウジン 大
公立大学法人 コウリツダイガクホウジン
大学共同利用機関法人 ダイガクキョウドウリヨウキカンホウジン
学校法人 ガッコウホウジン 学
宗教法人 シュウキョウホウジン 宗
医療法人 イリョウホウジン 医
医療法人社団 イリョウホウジンシャダン
医療法人財団 イリョウホウジンザイダン
社会医療法人 シャカイイリョウホウジン
社会福祉法人 シャカイフクシホウジン 福
弁護士法人 ベンゴシホウジン 弁
税理士法人 ゼイリシホウジン 税
司法書士法人 シホウショシホウジン
行政書士法人 ギョウセイショシホウジン
社会保険労務士法人 シャカイホケンロウムシホウジン
農事組合法人 ノウジクミアイホウジン
"""
_ROWS = [line.split() for line in _FORMS.strip().splitlines()]
READINGS = {form: reading for form, reading, *_ in _ROWS}
_FORM_OF = {form: form for form in READINGS} | {f"({row[2]})": row[0] for row in _ROWS if row[2:]}
_FORM_OF |= {"株式會社": "株式会社", "カ)": "株式会社", "(カ": "株式会社", "ユ)": "有限会社", "(ユ": "有限会社"}
# An organisation keeps its name when the law renames its form.
_SAME_FORM = re.compile("^(?:一般|公益|認定|社会(?=医))|(?<=医療法人)[社財]団")
_RENAMED = {"NPO法人": "特定非営利活動法人", "国立研究開発法人": "独立行政法人"}

_LEADERS = sorted(_FORM_OF.keys() - {"(カ", "(ユ"}, key=len, reverse=True)
_LEADING = re.compile(f"({'|'.join(map(re.escape, _LEADERS))})[ ・]*")
_TRAILING = re.compile(
    r"(?:(株式[会會]社|(?:有限|合同|合資|合名|相互)会社|\([株有同資名相]\)|\([カユ])"
    r"|(?<=[ ,])(?i:co\.?,? ?ltd|inc|incorporated|corp|corporation|ltd|llc"
    r"|l\.l\.c|gmbh|plc|k\.k|pte\.? ltd|pty\.? ltd)\.?"
    r"|(?<=[ ,])(?:Co\.|S\.A\.|B\.V\.|N\.V\.))\Z"
)
_LONGEST_TRAILING = 14


class LegalName(NamedTuple):
    bare: str
    form: str = ""
    """Written out if it is Japanese."""
    leads: bool = False

    @property
    def kind(self) -> str:
        """Equal for forms that one organisation can have; empty if any will do."""
        form = _SAME_FORM.sub("", self.form)
        return "" if form.isascii() else _RENAMED.get(form, form)


def legal_name(name: str) -> LegalName:
    """Takes a name in NFKC."""
    if (match := _LEADING.match(name)) and match.end() < len(name):
        return LegalName(name[match.end() :], _FORM_OF[match[1]], leads=True)
    match = _TRAILING.search(name, max(len(name) - _LONGEST_TRAILING, 1))
    if match and (bare := name[: match.start()].rstrip(" ,・")):
        return LegalName(bare, _FORM_OF[match[1]] if match[1] else match[0])
    return LegalName(name)


def without_legal_form(name: str) -> str:
    """株式会社X, X(株) and X Inc. become X. Any other name stays as it is."""
    legal = legal_name(plain(name).strip())
    return legal.bare if legal.form else name
