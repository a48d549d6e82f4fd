import json

import pytest

from hatsumimi.cli import main

FIRMS = ["星環堂", "月舟商会", "ミナモ電機", "カルネオ製薬", "ボルガリス", "ゼニログ"]
BEASTS = ["ソラクジラ", "ネムリネコ", "ホシワタリ", "ミズトカゲ", "クモイタチ", "ツキヒョウ"]
OF_FIRMS = ["[[{}]]は新しい洗剤を6月に発売した。", "社長は[[{}]]の株式を買収すると発表した。"]
OF_BEASTS = ["草原では[[{}]]が獲物を追って吠えた。", "森に生息する[[{}]]の群れが卵を産んだ。"]


@pytest.fixture(scope="session")
def dump(tmp_path_factory):
    """A small wiki of firms and beasts, in which ルナリス is both."""
    pages = {name: f"'''{name}'''は、日本の会社。" for name in [*FIRMS, "ルナリス (企業)"]}
    pages |= {name: f"'''{name}'''は、哺乳類の一種。" for name in [*BEASTS, "ルナリス (動物)"]}
    pages["霧舟"] = "'''霧舟'''は、日本の商社連合体。ルナリスという会社と、ルナリスなどの哺乳類を調べた。"
    for number in range(6):
        sentences = [form.format(name) for form in OF_FIRMS for name in [*FIRMS, "ルナリス (企業)|ルナリス"]]
        sentences += [form.format(name) for form in OF_BEASTS for name in [*BEASTS, "ルナリス (動物)|ルナリス"]]
        pages[f"話{number}"] = "\n".join([*sentences, "大手の[[霧舟]]は新しい工場を建てた。"])
    path = tmp_path_factory.mktemp("wiki") / "wiki.jsonl"
    path.write_text("".join(json.dumps({"title": k, "text": v}) + "\n" for k, v in pages.items()), "utf-8")
    return path


@pytest.fixture
def run(capsys):
    """Runs a command; gives its JSON Lines and its messages."""

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as ending:
            main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert ending.value.code == status, err
        return [json.loads(line) for line in out.splitlines() if line.startswith("{")], err

    return run
