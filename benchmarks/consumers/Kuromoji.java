import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.ja.JapaneseTokenizer;
import org.apache.lucene.analysis.ja.dict.UserDictionary;
import org.apache.lucene.analysis.synonym.*;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.*;
import org.apache.lucene.util.QueryBuilder;

/**
 * Arguments: tokenise or search, a user dictionary, a synonym file; "-" is no file.
 * Input: a text a line; for search, the documents, an empty line, and the queries. Output: a JSON list a line.
 */
public class Kuromoji {
    public static void main(String[] args) throws Exception {
        UserDictionary names = args[1].equals("-") ? null : UserDictionary.open(Files.newBufferedReader(Path.of(args[1])));
        Analyzer analyzer = analyzer(names, null);
        List<String> lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines().toList();
        if (args[0].equals("tokenise")) {
            for (String line : lines) System.out.println(offsets(analyzer, line));
            return;
        }
        SynonymMap synonyms = null;
        if (!args[2].equals("-")) {
            SolrSynonymParser parser = new SolrSynonymParser(true, true, analyzer);
            parser.parse(Files.newBufferedReader(Path.of(args[2])));
            synonyms = parser.build();
        }
        int gap = lines.indexOf("");
        IndexSearcher searcher = index(analyzer, lines.subList(0, gap));
        QueryBuilder builder = new QueryBuilder(analyzer(names, synonyms));
        for (String line : lines.subList(gap + 1, lines.size())) {
            Query query = builder.createPhraseQuery("text", line);
            ScoreDoc[] hits = query == null ? new ScoreDoc[0] : searcher.search(query, gap).scoreDocs;
            System.out.println(Arrays.stream(hits).map(hit -> hit.doc).sorted().toList());
        }
    }

    /** Search mode, without punctuation and compound tokens, as the how-to sets it up. */
    static Analyzer analyzer(UserDictionary names, SynonymMap synonyms) {
        return new Analyzer() {
            @Override
            protected TokenStreamComponents createComponents(String field) {
                Tokenizer tokenizer = new JapaneseTokenizer(names, true, true, JapaneseTokenizer.Mode.SEARCH);
                TokenStream lower = new LowerCaseFilter(tokenizer);
                return new TokenStreamComponents(tokenizer, synonyms == null ? lower : new SynonymGraphFilter(lower, synonyms, true));
            }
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
        try (IndexWriter writer = new IndexWriter(directory, new IndexWriterConfig(analyzer))) {
            for (String text : texts) writer.addDocument(List.of(new TextField("text", text, Field.Store.NO)));
        }
        return new IndexSearcher(DirectoryReader.open(directory));
    }
}
