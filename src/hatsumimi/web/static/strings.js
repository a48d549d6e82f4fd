// Every word of the page, in English and Japanese.

const en = {
  otherLanguage: "日本語", theme: "Light or dark", shortcuts: "Keyboard shortcuts",
  nav: { inbox: "Inbox", trends: "Trends", try: "Try it", export: "Export", aliases: "Aliases" },
  status: { found: "To review", accepted: "Accepted", rejected: "Rejected", all: "All" },
  sorts: { date: "Newest", trend: "Trending", score: "Highest score", count: "Most posts", name: "By name" },
  search: "Search names and readings", sort: "Order", allCategories: "All categories", anyScore: "Any score",
  name: "Name", category: "Category", reading: "Reading", score: "Score", variants: "Variants", evidence: "Evidence",
  hypernym: "Described as", fullForm: "Short for", newSense: "New sense", source: "Source", postCount: "Posts",
  novelty: "Novelty", anyNovelty: "New and old", novelties: { emerging: "Emerging", established: "Established" },
  chanceOfNew: (chance) => `${chance}% likely to be new`, term: "Term", namesAndTerms: "Names and terms", namesOnly: "Names only",
  accept: "Accept", reject: "Reject", fix: "Fix", merge: "Merge", undo: "Undo", save: "Save", add: "Add a name",
  details: "Full page", more: "Show more", noEvidence: "No posts are stored for this name.",
  posts: (n) => `${n} ${n === "1" ? "post" : "posts"}`,
  names: (n) => `${n} ${n === "1" ? "name" : "names"}`,
  arrived: (n) => `${n} new · show`,
  did: {
    accepted: (name) => `Accepted ${name}`, rejected: (name) => `Rejected ${name}`, saved: (name) => `Saved ${name}`,
    merged: (name) => `Merged into ${name}`, undone: (name) => `Undone ${name}`, nothing: "Nothing to undo",
  },
  empty: {
    search: ["No names match", "Try another spelling, or loosen the filters."],
    done: ["All reviewed", "New names appear here as soon as they are found."],
    none: ["No names yet", "Run discover on some posts; this page follows along."],
  },
  fixTitle: "Fix the name", boundary: "Boundary", boundaryHint: "← → move the end, Shift + ← → the start.",
  start: "Start", end: "End", mergeTitle: (name) => `Merge ${name} into…`, filter: "Type to filter", noMatch: "No match",
  readingSources: { guessed: "guessed", seen: "seen in a post", given: "given" },
  overTime: "Mentions over time", per: (days) => (days === 1 ? "posts a day" : `posts per ${days} days`),
  why: "Why it was reported", about: "About", firstSeen: "First seen", detected: "Reported", listed: "In a title list",
  ordinary: "As ordinary text", daysAhead: (n) => `${n} days after the report`, addedByHand: "A person added this name.",
  reasons: {
    announced: ["Announced", "A post presents it as new."], introduced: ["Introduced", "A post names or launches it."],
    burst: ["Burst", "It was absent, then came often."], recurring: ["Recurring", "Independent posts use it."],
    collected: ["Collected", "It was found in your documents."], wikipedia: ["Wikipedia", "It is the subject of an article."],
    term: ["Term", "It is a term, not a name."],
    old: ["May be old", "It may be an old name that the lists lack."],
    newSense: ["New sense", "The word was known, but not in this category."],
  },
  aliases: {
    lead: "Other names for one thing. An alias counts, is tagged and is exported with its entry.",
    status: { suggested: "To review", linked: "Linked", accepted: "Accepted", rejected: "Rejected" },
    choices: { accepted: "Same", rejected: "Different" },
    did: { accepted: (alias, name) => `${alias} is ${name}`, rejected: (alias, name) => `${alias} is not ${name}` },
    empty: ["Nothing here", "Aliases are looked for as discover reads posts."],
    reasons: {
      spelling: "Another spelling", title: "The name with a title", legal_form: "The same but for the legal form",
      other_legal_form: "The same name, but there are several legal forms", other_category: "The same name in another category",
      look_alike: "Looks or sounds alike", usual: "A usual name of a well-known thing", same_reading: "Read alike in another script",
      stated_script: "Given in brackets in another script", stated_short: "Given in brackets, and comes from the long form",
      stated_called: "A post says that it is called so", stated_former: "A post gives it as a former name", initials: "The initials",
      clipped: "A regular short form", without_maker: "The same but for its maker or family", surname: "The surname",
      given: "Given by a person", listed: "Came with the name",
    },
  },
  trends: {
    from: "From", to: "To", page: "Report", before: (n) => `${n} in the period before`, paler: "Paler: the period before",
    lists: { top: "Most mentioned", rising: "Rising", emerged: "New names" }, watched: "Watched", share: "Share of voice",
    none: { rising: "Nothing rose by more than chance would explain.", emerged: "No new name appeared." },
    withThings: "Mentioned with", withWords: "Words that go with it", typical: "Typical posts",
    expired: "Some posts' text is gone, so names that only they use are missing",
    periods: { 1: "Day", 7: "Week", 30: "Month", 90: "Quarter", 365: "Year" }, earlier: "Earlier", later: "Later",
    isNew: "new", empty: ["Nothing was mentioned in this period", "Choose a longer or an earlier one."],
  },
  try: {
    lead: "Paste Japanese text to see its names, and what else each could mean.", label: "Text to tag",
    none: "No names in this text.", clues: "Deciding words", senses: "Candidate senses", context: "context alone",
    differs: "Tagging also weighs the kind of name that it found here, so it chose another sense.",
    firstOnly: (n) => `Senses are shown for the first ${n} names.`, sources: {},
  },
  export: {
    lead: "A dictionary for the tools that you run. Rejected names are never in it.", download: "Download",
    which: "Names", notRejected: "All but rejected", acceptedOnly: "Accepted only", since: "Found since",
    keepOrdinary: "Keep names that are also ordinary text", whole: "One token a name (a search then misses its parts)",
    install: "Install", preview: "First lines", copy: "Copy", copied: "Copied", nothing: "Nothing to export with these settings.",
    size: (lines) => `${lines} lines`, leftOut: (n) => `${n} left out`, andMore: (n) => `and ${n} more`,
    consumers: {}, reasons: {},
  },
  keys: {
    "J K ↓ ↑": "Next and previous name", A: "Accept", X: "Reject", C: "Change the category", E: "Fix the boundary or spelling",
    R: "Fix the reading", M: "Merge into another name", U: "Undo", Enter: "Open the name's page", Esc: "Go back",
    N: "Add a name", "/": "Search", "[ ]": "Earlier and later trends", "1 2 3 4 5": "Switch pages", "?": "This list",
  },
  token: { title: "This server needs its token", label: "Token", go: "Continue", missing: "No token. Reload to enter it." },
  unreachable: "The server does not answer. Check that hatsumimi serve is running.",
  notFound: "Not in the knowledge base.",
  refusals: {},
  categories: { gpe: "country or town", goe: "facility", doctrine_method: "doctrine or method" },
};

const ja = {
  otherLanguage: "English", theme: "ライト／ダーク", shortcuts: "キーボード操作",
  nav: { inbox: "新着", trends: "トレンド", try: "試す", export: "書き出し", aliases: "別名" },
  status: { found: "未確認", accepted: "承認済み", rejected: "却下済み", all: "すべて" },
  sorts: { date: "新しい順", trend: "話題順", score: "スコア順", count: "投稿数順", name: "名前順" },
  search: "名前や読みを検索", sort: "並び順", allCategories: "全カテゴリ", anyScore: "全スコア",
  name: "名前", category: "カテゴリ", reading: "読み", score: "スコア", variants: "別表記", evidence: "根拠の投稿",
  hypernym: "上位語", fullForm: "正式名", newSense: "新しい語義", source: "元の投稿", postCount: "投稿数",
  novelty: "新しさ", anyNovelty: "新旧すべて", novelties: { emerging: "新出", established: "既存" },
  chanceOfNew: (chance) => `新出の確率 ${chance}%`, term: "用語", namesAndTerms: "名前と用語", namesOnly: "名前のみ",
  accept: "承認", reject: "却下", fix: "修正", merge: "統合", undo: "元に戻す", save: "保存", add: "名前を追加",
  details: "詳細", more: "さらに表示", noEvidence: "保存された投稿はありません。",
  posts: (n) => `${n}件`,
  names: (n) => `${n}語`,
  arrived: (n) => `新着${n}語を表示`,
  did: {
    accepted: (name) => `${name} を承認しました`, rejected: (name) => `${name} を却下しました`,
    saved: (name) => `${name} を保存しました`, merged: (name) => `${name} に統合しました`,
    undone: (name) => `元に戻しました ${name}`, nothing: "戻せる操作はありません",
  },
  empty: {
    search: ["該当する名前はありません", "別の表記で探すか、条件を緩めてください。"],
    done: ["すべて確認しました", "新しい名前が見つかると、ここに届きます。"],
    none: ["まだ名前がありません", "discover で投稿を読み込むと、ここに届きます。"],
  },
  fixTitle: "名前を修正", boundary: "範囲", boundaryHint: "← → で末尾、Shift + ← → で先頭を動かします。",
  start: "先頭", end: "末尾", mergeTitle: (name) => `${name} の統合先`, filter: "入力して絞り込む", noMatch: "該当なし",
  readingSources: { guessed: "推定", seen: "投稿から", given: "手入力" },
  overTime: "言及の推移", per: (days) => `${days}日ごとの投稿数`,
  why: "検出の理由", about: "基本情報", firstSeen: "初出", detected: "検出", listed: "見出し一覧に掲載",
  ordinary: "普通の語として", daysAhead: (n) => `検出の${n}日後`, addedByHand: "手動で追加された名前です。",
  reasons: {
    announced: ["新発表", "新しいものとして紹介されています。"], introduced: ["紹介", "命名や公開を伝える投稿があります。"],
    burst: ["急増", "それまで現れず、急に増えました。"], recurring: ["複数の投稿", "別々の投稿で使われています。"],
    collected: ["収集", "文書から収集しました。"], wikipedia: ["Wikipedia", "記事の見出しです。"], term: ["用語", "固有名ではなく用語です。"],
    old: ["既存の可能性", "以前からある名前かもしれません。"],
    newSense: ["新しい語義", "既知の語が、別のカテゴリで使われています。"],
  },
  aliases: {
    lead: "同じものを指す別の名前です。別名は元の項目と合わせて集計・タグ付け・書き出しされます。",
    status: { suggested: "未確認", linked: "自動で統合", accepted: "承認済み", rejected: "却下済み" },
    choices: { accepted: "同じ", rejected: "別のもの" },
    did: { accepted: (alias, name) => `${alias} を ${name} の別名にしました`, rejected: (alias, name) => `${alias} と ${name} を別のものにしました` },
    empty: ["該当する別名はありません", "discover が投稿を読むたびに別名を探します。"],
    reasons: {
      spelling: "表記ゆれ", title: "敬称の有無", legal_form: "法人格の有無", other_legal_form: "同名で法人格が複数あります",
      other_category: "同名でカテゴリが異なります", look_alike: "字形や音が似ています", usual: "よく知られた別名",
      same_reading: "読みが同じ", stated_script: "括弧内に別の文字種で併記", stated_short: "括弧内の略称",
      stated_called: "投稿に呼び名として明記", stated_former: "投稿に旧称として明記", initials: "頭文字", clipped: "定型の略称",
      without_maker: "メーカー名やシリーズ名の省略", surname: "姓", given: "手入力", listed: "名前と一緒に登録",
    },
  },
  trends: {
    from: "開始日", to: "終了日", page: "レポート", before: (n) => `前期間 ${n}件`, paler: "薄い色は前期間",
    lists: { top: "言及数ランキング", rising: "急上昇", emerged: "新しい名前" }, watched: "ウォッチ対象", share: "言及シェア",
    none: { rising: "偶然の範囲を超えて増えた名前はありません。", emerged: "新しい名前は現れませんでした。" },
    withThings: "一緒に言及された対象", withWords: "特徴的な語", typical: "代表的な投稿",
    expired: "本文が残っていない投稿にしか現れない名前は表示されません",
    periods: { 1: "1日", 7: "1週", 30: "1か月", 90: "3か月", 365: "1年" }, earlier: "前へ", later: "次へ",
    isNew: "新", empty: ["この期間に言及された名前はありません", "期間を長くするか、前の期間を選んでください。"],
  },
  try: {
    lead: "文章を貼り付けると、名前とそのカテゴリ、ほかの語義の候補を表示します。", label: "解析する文章",
    none: "名前は見つかりませんでした。", clues: "決め手の語", senses: "語義の候補", context: "文脈のみ",
    differs: "タグ付けでは抽出時の名前の種類も考慮するため、別の語義が選ばれました。",
    firstOnly: (n) => `語義の候補は先頭の${n}語について表示しています。`,
    sources: {
      "written usual": "主な語義", written: "語義一覧", list: "名前一覧", wikipedia: "Wikipedia", pattern: "文型",
      "coarse list": "大分類の一覧", "knowledge base": "知識ベース",
    },
  },
  export: {
    lead: "お使いのツール向けの辞書を作ります。却下した名前は含まれません。", download: "ダウンロード",
    which: "対象", notRejected: "却下以外のすべて", acceptedOnly: "承認済みのみ", since: "検出日（以降）",
    keepOrdinary: "普通の語と重なる名前も含める", whole: "名前を分割しない（部分での検索はできなくなります）",
    install: "導入方法", preview: "先頭の行", copy: "コピー", copied: "コピーしました", nothing: "この条件で書き出せる名前はありません。",
    size: (lines) => `${lines}行`, leftOut: (n) => `除外 ${n}語`, andMore: (n) => `ほか${n}語`,
    reasons: {
      word: "日常の語です", sentence: "文になっています", amount: "数量です", symbols: "1文字か記号だけです", common: "よくある句です",
      often_ordinary: "投稿では普通の語としてよく使われます", stops_short: "より長い名前の一部です", breaks_words: "ほかの語を誤って区切ります",
      longer_number: "続く数字を誤って区切ります", short: "投稿がなく、短すぎて判断できません", no_reading: "読みがありません",
      stop_word: "ストップワードを含み、同義語にできません", format: "この形式では表せません",
    },
    consumers: {
      mecab: "MeCab（IPADIC）", unidic: "MeCab（UniDic 2.1.2）", sudachi: "Sudachi 0.6・0.7", csv: "表計算ソフト",
      kuromoji: "Elasticsearch・OpenSearch・Solr", synonyms: "検索エンジンの同義語フィルター", spacy: "spaCy の EntityRuler",
      opensearch: "OpenSearch・Elasticsearch のインデックス設定", openjtalk: "Open JTalk（音声合成）", ime: "Mozc・Google 日本語入力",
    },
  },
  keys: {
    "J K ↓ ↑": "次／前の名前", A: "承認", X: "却下", C: "カテゴリを変更", E: "範囲や表記を修正",
    R: "読みを修正", M: "別の名前に統合", U: "元に戻す", Enter: "詳細を開く", Esc: "戻る",
    N: "名前を追加", "/": "検索", "[ ]": "トレンドの期間を移動", "1 2 3 4 5": "ページを切り替え", "?": "この一覧",
  },
  token: { title: "トークンが必要です", label: "トークン", go: "続ける", missing: "再読み込みしてトークンを入力してください。" },
  unreachable: "サーバーが応答しません。hatsumimi serve が動いているか確認してください。",
  notFound: "知識ベースに見つかりません。",
  refusals: {
    name: "この名前は使えません。すでに別の項目にある名前なら、統合してください。",
    reading: "読みは、かなで一つだけ入力してください。",
    since: "開始日は終了日以前にしてください。",
  },
  categories: { gpe: "国・自治体", goe: "施設", product: "製品" },
};

export const language = localStorage.getItem("language") ?? (navigator.language.startsWith("ja") ? "ja" : "en");
export const t = language === "ja" ? ja : en;

export const number = new Intl.NumberFormat(language).format;
export const percent = new Intl.NumberFormat(language, { style: "percent" }).format;

// The knowledge base counts days in Japan, so times are shown there too.
const DAY = { year: "numeric", month: "short", day: "numeric", timeZone: "Asia/Tokyo" };
const days = new Intl.DateTimeFormat(language, DAY);
const moments = new Intl.DateTimeFormat(language, { ...DAY, hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
export const formatDay = (value) => days.format(new Date(value));
export const formatTime = (value) => moments.format(new Date(value));
