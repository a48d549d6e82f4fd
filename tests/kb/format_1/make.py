"""Writes the files of this folder. Run it with hatsumimi 0.1.0 (commit 5a0a0cb), never with a later one."""

import gzip
import json
import os
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

import hatsumimi
from hatsumimi.kb import Addition, Checkpoint, KnowledgeBase
from hatsumimi.sources import ReadOptions, open_sources

HERE = Path(__file__).parent.resolve()
FEED = "https://feeds.example/news.xml?api_key=DUMMY123"


def main():
    lines = (HERE.parents[2] / "examples/stream.jsonl").read_text("utf-8").splitlines()
    (HERE / "posts.jsonl").write_text("".join(f"{line}\n" for line in lines[:40]), "utf-8")
    (HERE / "later.jsonl").write_text("".join(f"{line}\n" for line in lines[40:]), "utf-8")
    with hatsumimi.Discoverer(db="names.db") as discoverer:
        list(discoverer.run(open_sources([HERE / "posts.jsonl"], ReadOptions(chronological=True))))
        discoverer.feed([{"text": "新作ゲーム「ホシクズ戦記」を発売", "id": f"{FEED}#1"}])
    with KnowledgeBase.open("names.db") as kb:
        kb.commit(Checkpoint(positions={f"feed:{FEED}": {}, "jetstream:wss://relay.example/subscribe": {"cursor": 7}}))
        kb.add([Addition("星環堂", "corporation", "せいかんどう", ("Seikando",)), Addition("ZeniLog", "product")])
        kb.set_status(["ランタンキッチン"], "rejected")
        kb.correct("霧ヶ瀬透真", reading="きりがせとうま", status="accepted")
        kb.import_titles(["ゼニログ"], date(2026, 11, 1))
        kb.merge(["ZeniLog"], into="ゼニログ")
        entries = kb.entries()
        ids = [entry.id for entry in entries]
        held = {"entries": entries, "days": kb.days(ids), "evidence": kb.evidence(ids), "names": kb.names()}
        (HERE / "contents.json").write_text(json.dumps(msgspec.to_builtins(held), ensure_ascii=False) + "\n", "utf-8")
    (HERE / "names.db.gz").write_bytes(gzip.compress(Path("names.db").read_bytes(), mtime=0))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
