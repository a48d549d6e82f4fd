"""A Markdown or HTML file is one post of prose."""

import gzip

import pytest

PROSE = "星環堂の案内\n新店「月舟珈琲」は 色の看板です。\n霧ヶ浜テラス\nゼニログ\n無料"
MARKDOWN = """---
title: FFFFFF
tags: [a]
---
import Tabs from '@theme/Tabs';

# 星環堂の案内

新店**「月舟珈琲」**は`#FFFFFF`色の[看板](https://a.example/FFFFFF)です。![FFFFFF](a.png)

```css
a { color: #FFFFFF }
```

    FFFFFF

<!-- <p>FFFFFF</p> -->
<script>FFFFFF</script>

:::note

- 霧ヶ浜テラス{{< figure src="FFFFFF" >}}

:::

| ゼニログ | 無料 |
|---|---|
"""
HTML = """<!DOCTYPE html><html><head><meta charset="Shift_JIS"><style>a { color: #FFFFFF }</style>
<script>if (a<b) document.write("<p>FFFFFF</p>")</script></head><body><nav><a>FFFFFF</a></nav><h1>星環堂の案内</h1>
<p class="[&>FFFFFF]">新店「<ruby>月舟<rt>つきふね</rt></ruby>珈琲」は<code>#FFFFFF</code>色の<b>看板</b>です。
<pre>FFFFFF</pre><!-- <p>FFFFFF</p> --><ul><li>霧ヶ浜テラス</ul><table><tr><td>ゼニログ<td>無料</table></html>"""
FORMS = {
    "a.md": MARKDOWN,
    "windows.MD": ("\ufeff" + MARKDOWN.replace("\n", "\r\n")),
    "a.md.gz": gzip.compress(MARKDOWN.encode("cp932")),
    "a.html": HTML.encode("cp932"),
    "saved-again.htm": HTML,
    "no-suffix": HTML,
}


@pytest.mark.parametrize("name", FORMS)
def test_markup_code_and_front_matter_go(name, save, read):
    path = save(FORMS[name], name)
    assert [(post.id, post.text) for post in read(path).posts] == [(str(path), PROSE)]


def test_a_rule_at_the_top_is_no_front_matter(save, read):
    assert read(save("---\n\n月舟珈琲です。\n\n---\n", "a.md")).posts[0].text == "月舟珈琲です。"


def test_a_site_is_read_without_its_assets_and_one_wrong_file_costs_only_itself(save, read):
    for name in ("logo.png", "site.css", "app.js", "node_modules/a/README.md"):
        save("FFFFFF", f"site/{name}")
    save("<div>" * 5000, "site/deep.html")
    whole = read(save(MARKDOWN, "site/index.md").parent)
    assert [post.text for post in whole.posts] == [PROSE]
    assert whole.skipped == {"media or code": 3, "broken": 1}
    assert "deep.html: the HTML is nested too deeply" in whole.problems[0].message
