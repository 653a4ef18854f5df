import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.snowball.SnowballFilter;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.util.CharTokenizer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.NoMergePolicy;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.TopDocs;
import org.apache.lucene.search.TopScoreDocCollectorManager;
import org.apache.lucene.store.MMapDirectory;
import org.tartarus.snowball.ext.EnglishStemmer;

/**
 * Indexes and searches with Lucene. Each command prints the seconds that its work took.
 *
 * <pre>
 * index CORPUS DIR plain|full WARM_UP   `full` also stems words and stores the text
 * merge DIR                             leaves one segment, which is the quickest to search
 * search DIR QUERIES                    the mean of 1,000 queries; writes hits.tsv and counts.tsv
 * </pre>
 */
public final class LucenePeer {
  private static final JsonFactory JSON = new JsonFactory();
  private static final int THREADS = Runtime.getRuntime().availableProcessors();
  private static final int SHARES = 256;

  public static void main(String[] arguments) throws Exception {
    long nanoseconds = switch (arguments[0]) {
      case "index" -> {
        boolean full = arguments[3].equals("full");
        for (int turn = 0; turn < 3; turn++) {
          index(Path.of(arguments[4]), Path.of("warm-up"), full);
        }
        System.gc();
        yield index(Path.of(arguments[1]), Path.of(arguments[2]), full);
      }
      case "merge" -> merge(Path.of(arguments[1]));
      case "search" -> search(Path.of(arguments[1]), Path.of(arguments[2]));
      default -> throw new IllegalArgumentException(arguments[0]);
    };
    System.out.println(nanoseconds / 1e9);
  }

  private static Analyzer analyzer(boolean stems) {
    return new Analyzer() {
      @Override
      protected TokenStreamComponents createComponents(String field) {
        var source = CharTokenizer.fromTokenCharPredicate(Character::isLetterOrDigit);
        TokenStream words = new LowerCaseFilter(source);
        return new TokenStreamComponents(
            source, stems ? new SnowballFilter(words, new EnglishStemmer()) : words);
      }
    };
  }

  private interface Adder {
    void add(String id, String text) throws IOException;
  }

  /** A corpus in {@link #SHARES} parts, which threads read side by side. */
  private interface Corpus {
    void read(int share, Adder adder) throws IOException;
  }

  private static Corpus open(Path path) throws IOException {
    if (Files.isDirectory(path)) {
      List<Path> files = Files.find(path, Integer.MAX_VALUE, (file, kind) -> kind.isRegularFile())
                             .sorted()
                             .toList();
      return (share, adder) -> {
        int size = files.size();
        for (Path file : files.subList(size * share / SHARES, size * (share + 1) / SHARES)) {
          adder.add(file.toString(), Files.readString(file));
        }
      };
    }
    byte[] lines = Files.readAllBytes(path);
    return (share, adder) -> {
      int begin = lineStart(lines, share);
      try (JsonParser json = JSON.createParser(lines, begin, lineStart(lines, share + 1) - begin)) {
        while (json.nextToken() != null) {
          json.nextFieldName();
          String id = json.nextTextValue();
          json.nextFieldName();
          adder.add(id, json.nextTextValue());
          json.nextToken();
        }
      }
    };
  }

  private static int lineStart(byte[] lines, int share) {
    int place = (int) ((long) lines.length * share / SHARES);
    while (place > 0 && lines[place - 1] != '\n') place--;
    return place;
  }

  private static long index(Path source, Path folder, boolean full) throws Exception {
    long start = System.nanoTime();
    var settings = new IndexWriterConfig(analyzer(full))
                       .setOpenMode(IndexWriterConfig.OpenMode.CREATE)
                       .setRAMBufferSizeMB(1900)
                       .setUseCompoundFile(false)
                       .setMergePolicy(NoMergePolicy.INSTANCE);
    try (var writer = new IndexWriter(new MMapDirectory(folder), settings);
        var threads = Executors.newFixedThreadPool(THREADS)) {
      Corpus corpus = open(source);
      var next = new AtomicInteger();
      Callable<Boolean> work = () -> {
        var id = new StringField("id", "", Field.Store.YES);
        var text = new TextField("text", "", full ? Field.Store.YES : Field.Store.NO);
        List<Field> document = List.of(id, text);
        for (int share; (share = next.getAndIncrement()) < SHARES;) {
          corpus.read(share, (name, contents) -> {
            id.setStringValue(name);
            text.setStringValue(contents);
            writer.addDocument(document);
          });
        }
        // So that the threads write their segments side by side.
        return writer.flushNextBuffer();
      };
      for (var done : threads.invokeAll(Collections.nCopies(THREADS, work))) done.get();
      writer.commit();
    }
    long taken = System.nanoTime() - start;
    try (var reader = DirectoryReader.open(new MMapDirectory(folder))) {
      Files.writeString(
          Path.of("totals.txt"), reader.numDocs() + " " + reader.getSumTotalTermFreq("text"));
    }
    return taken;
  }

  private static long merge(Path folder) throws IOException {
    long start = System.nanoTime();
    try (var writer = new IndexWriter(new MMapDirectory(folder), new IndexWriterConfig())) {
      writer.forceMerge(1);
    }
    return System.nanoTime() - start;
  }

  /** Words, all with a + before them or none, or one quoted phrase. */
  private static Query parse(String text, Analyzer analyzer) throws IOException {
    List<String> words = new ArrayList<>();
    try (TokenStream tokens = analyzer.tokenStream("text", text)) {
      CharTermAttribute word = tokens.addAttribute(CharTermAttribute.class);
      for (tokens.reset(); tokens.incrementToken();) words.add(word.toString());
      tokens.end();
    }
    if (text.startsWith("\""))
      return new PhraseQuery("text", words.toArray(String[] ::new));
    if (words.size() == 1)
      return new TermQuery(new Term("text", words.get(0)));
    var query = new BooleanQuery.Builder();
    Occur role = text.startsWith("+") ? Occur.MUST : Occur.SHOULD;
    for (String word : words) query.add(new TermQuery(new Term("text", word)), role);
    return query.build();
  }

  /** Does not count matches beyond the ten, so Lucene prunes from the start. */
  private static TopDocs best(IndexSearcher searcher, Query query) throws IOException {
    return searcher.search(query, new TopScoreDocCollectorManager(10, 10));
  }

  private static long search(Path folder, Path file) throws IOException {
    var searcher = new IndexSearcher(DirectoryReader.open(new MMapDirectory(folder)));
    searcher.setQueryCache(null);
    Analyzer analyzer = analyzer(false);
    List<String[]> queries = Files.readAllLines(file).stream().map(l -> l.split("\t")).toList();

    // The best pass counts, so the earlier ones are the warm-up.
    long least = Long.MAX_VALUE;
    long first = System.nanoTime();
    for (int pass = 0; pass < 3 || System.nanoTime() - first < 5e9; pass++) {
      long start = System.nanoTime();
      for (String[] query : queries) best(searcher, parse(query[1], analyzer));
      least = Math.min(least, System.nanoTime() - start);
    }

    var hits = new StringBuilder();
    var counts = new StringBuilder();
    var stored = searcher.storedFields();
    for (int number = 0; number < queries.size(); number++) {
      String name = queries.get(number)[0];
      Query query = parse(queries.get(number)[1], analyzer);
      if (number % 10 == 0)
        counts.append(name + "\t" + searcher.count(query) + "\n");
      for (var hit : best(searcher, query).scoreDocs) {
        hits.append(name + "\t" + stored.document(hit.doc).get("id") + "\n");
      }
    }
    Files.writeString(Path.of("hits.tsv"), hits);
    Files.writeString(Path.of("counts.tsv"), counts);
    return least * 1000 / queries.size();
  }
}
