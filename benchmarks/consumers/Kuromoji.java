import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.charfilter.*;
import org.apache.lucene.analysis.cjk.CJKWidthFilter;
import org.apache.lucene.analysis.ja.*;
import org.apache.lucene.analysis.ja.dict.UserDictionary;
import org.apache.lucene.analysis.synonym.*;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.*;
import org.apache.lucene.util.QueryBuilder;

/**
 * Arguments: tokenise, phrase or words; then a user dictionary, a synonym file and a file of lines FROM=>TO, where "-"
 * is no file; then the filters, by Elasticsearch's names. The synonyms come last and are not lenient.
 * Input: a text a line; for a search, the documents, an empty line, and the queries. Output: a JSON list a line.
 */
public class Kuromoji {
    static UserDictionary names;
    static NormalizeCharMap mappings;
    static List<String> filters;

    public static void main(String[] args) throws Exception {
        if (!args[1].equals("-")) names = UserDictionary.open(Files.newBufferedReader(Path.of(args[1])));
        if (!args[3].equals("-")) {
            var builder = new NormalizeCharMap.Builder();
            for (String line : Files.readAllLines(Path.of(args[3]))) builder.add(line.split("=>")[0], line.split("=>", 2)[1]);
            mappings = builder.build();
        }
        filters = List.of(args).subList(4, args.length);
        Analyzer analyzer = analyzer(null);
        List<String> lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines().toList();
        if (args[0].equals("tokenise")) {
            for (String line : lines) System.out.println(offsets(analyzer, line));
            return;
        }
        SolrSynonymParser parser = new SolrSynonymParser(true, true, analyzer);
        if (!args[2].equals("-")) parser.parse(Files.newBufferedReader(Path.of(args[2])));
        SynonymMap synonyms = parser.build();
        int gap = lines.indexOf("");
        IndexSearcher searcher = index(analyzer, lines.subList(0, gap));
        QueryBuilder builder = new QueryBuilder(analyzer(synonyms.fst == null ? null : synonyms));
        builder.setAutoGenerateMultiTermSynonymsPhraseQuery(true);
        for (String line : lines.subList(gap + 1, lines.size())) {
            Query query = args[0].equals("phrase")
                ? builder.createPhraseQuery("text", line)
                : builder.createBooleanQuery("text", line, BooleanClause.Occur.MUST);
            ScoreDoc[] hits = query == null ? new ScoreDoc[0] : searcher.search(query, searcher.count(query) + 1).scoreDocs;
            System.out.println(Arrays.stream(hits).map(hit -> hit.doc).sorted().toList());
        }
    }

    /** Search mode, without punctuation, and without compound tokens unless "compounds" is among the filters. */
    static Analyzer analyzer(SynonymMap synonyms) {
        return new Analyzer() {
            @Override
            protected Reader initReader(String field, Reader reader) {
                return mappings == null ? reader : new MappingCharFilter(mappings, reader);
            }

            @Override
            protected TokenStreamComponents createComponents(String field) {
                Tokenizer tokenizer = new JapaneseTokenizer(names, true, !filters.contains("compounds"), JapaneseTokenizer.Mode.SEARCH);
                TokenStream tokens = tokenizer;
                for (String filter : filters) tokens = filtered(tokens, filter);
                return new TokenStreamComponents(tokenizer, synonyms == null ? tokens : new SynonymGraphFilter(tokens, synonyms, false));
            }
        };
    }

    static TokenStream filtered(TokenStream tokens, String filter) {
        return switch (filter) {
            case "compounds" -> tokens;
            case "kuromoji_baseform" -> new JapaneseBaseFormFilter(tokens);
            case "kuromoji_part_of_speech" -> new JapanesePartOfSpeechStopFilter(tokens, JapaneseAnalyzer.getDefaultStopTags());
            case "cjk_width" -> new CJKWidthFilter(tokens);
            case "ja_stop" -> new StopFilter(tokens, JapaneseAnalyzer.getDefaultStopSet());
            case "kuromoji_stemmer" -> new JapaneseKatakanaStemFilter(tokens);
            case "lowercase" -> new LowerCaseFilter(tokens);
            default -> throw new IllegalArgumentException(filter);
        };
    }

    static List<List<Integer>> offsets(Analyzer analyzer, String text) throws IOException {
        List<List<Integer>> spans = new ArrayList<>();
        try (TokenStream tokens = analyzer.tokenStream("text", text)) {
            OffsetAttribute offset = tokens.addAttribute(OffsetAttribute.class);
            tokens.reset();
            while (tokens.incrementToken()) {
                spans.add(List.of(text.codePointCount(0, offset.startOffset()), text.codePointCount(0, offset.endOffset())));
            }
            tokens.end();
        }
        return spans;
    }

    static IndexSearcher index(Analyzer analyzer, List<String> texts) throws IOException {
        Directory directory = new ByteBuffersDirectory();
        // This policy keeps the documents in order.
        try (IndexWriter writer = new IndexWriter(directory, new IndexWriterConfig(analyzer).setMergePolicy(new LogDocMergePolicy()))) {
            for (String text : texts) writer.addDocument(List.of(new TextField("text", text, Field.Store.NO)));
        }
        return new IndexSearcher(DirectoryReader.open(directory));
    }
}
