import numpy as np

from hatsumimi.tagging import gazetteer
from hatsumimi.text.keys import name_keys
from hatsumimi.text.morphemes import analyse
from hatsumimi.text.table import Table


def test_matches_past_the_first_room_are_not_lost(monkeypatch):
    names = ["東京", "東京タワー"]
    listed = gazetteer.Gazetteer(Table.build(name_keys(names), np.array([1, 2])), gazetteer.prefix_filter(names, 0))
    monkeypatch.setattr(gazetteer, "_FIRST_ROOM", 2)
    assert listed.matches(analyse(["東京タワーと東京"])).tolist() == [[0, 1, 1], [0, 2, 2], [3, 4, 1]]
