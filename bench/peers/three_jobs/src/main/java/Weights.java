import java.io.IOException;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Reducer;

/** The third job: from (word, (filename, frequency)) to (word|filename, weight). */
public final class Weights extends Reducer<Text, NamedNumber, Text, Text> {
  static final String DOCUMENTS = "tfidf.documents";
  private static final byte[] BAR = {'|'};

  private final DecimalFormat format =
      new DecimalFormat("0.########", DecimalFormatSymbols.getInstance(Locale.ROOT));
  private final Text key = new Text();
  private final Text weight = new Text();
  private double corpusSize;

  @Override
  protected void setup(Context context) {
    corpusSize = context.getConfiguration().getLong(DOCUMENTS, 0);
  }

  @Override
  protected void reduce(Text word, Iterable<NamedNumber> values, Context context)
      throws IOException, InterruptedException {
    List<NamedNumber> documents = new ArrayList<>();
    for (NamedNumber document : values) {
      documents.add(document.copy());
    }
    double idf = Math.log10(corpusSize / documents.size());
    for (NamedNumber document : documents) {
      key.set(word);
      key.append(BAR, 0, 1);
      key.append(document.name.getBytes(), 0, document.name.getLength());
      weight.set(format.format(document.number * idf));
      context.write(key, weight);
    }
  }
}
