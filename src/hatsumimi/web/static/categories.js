// Categories' labels and colours.

import { summary } from "./api.js";
import { h } from "./dom.js";
import { language, t } from "./strings.js";

const GROUP_HUES = { person: 15, organisation: 300, place: 150, facility: 195, product: 255, event: 60, term: 115 };
const OWN_HUES = { artwork: 345, publication: 345, character: 40, food: 80 };

const WORDS = {
  "organisation group": "組織 団体 そしき だんたい organization organisation",
  "place group": "地名 場所 ちめい ばしょ place location",
  "facility group": "施設 しせつ facility",
  "event group": "出来事 event",
  "term group": "用語 ようご term",
  person: "人名 人 名前 氏名 芸名 じんめい じんぶつ ひと people name",
  corporation: "会社 企業 社名 メーカー かいしゃ きぎょう ほうじん company business firm",
  performing_group: "バンド アイドル グループ ユニット 劇団 アーティスト band",
  sports_org: "チーム 球団 クラブ リーグ team",
  political_org: "政党 官庁 省庁 政府 役所 軍 government party",
  gpe: "国 都道府県 市区町村 都市 町 村 自治体 city town country",
  landform: "山 川 島 湖 海 mountain river island",
  goe: "店 店舗 学校 大学 駅 公園 病院 寺 神社 建物 shop school station",
  line: "鉄道 道路 橋 road",
  product: "商品 製品 サービス アプリ ソフト ブランド しょうひん せいひん app brand service",
  artwork: "作品 映画 アニメ 漫画 マンガ ゲーム 曲 本 小説 番組 ドラマ さくひん movie anime manga game song title",
  publication: "新聞 雑誌",
  vehicle: "車 自動車 列車 船 飛行機",
  food: "料理 食品 飲み物 菓子",
  drug: "薬 ワクチン medicine",
  rule: "法律 条約 law",
  doctrine_method: "技術 手法 規格 制度 technology",
  occasion: "イベント 大会 祭り 行事 会議 選挙",
  disease: "病名",
  living_thing: "動物 植物",
};

const find = (key) => summary.categories.find((category) => category.key === key);

export function labelOf(key) {
  const own = language === "ja" ? find(key)?.ja : null;
  return Object.hasOwn(t.categories, key) ? t.categories[key] : own || key.replaceAll("_", " ");
}

export const hueOf = (key) => OWN_HUES[key] ?? GROUP_HUES[find(key)?.group] ?? 90;

export function chip(key) {
  return h("span.chip", { "--hue": hueOf(key), title: key }, labelOf(key));
}

/** The everyday words for a category, by which the picker finds it too. */
export const wordsFor = ({ key, group }) => `${WORDS[key] ?? ""} ${WORDS[`${group} group`] ?? ""}`.trim().split(/ +/);
