import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** The second job: from (word|filename, count) to (word, (filename, count / length)). */
public final class TermFrequencies extends Reducer<Text, NamedNumber, Text, NamedNumber> {
  public static final class ByDocument extends Mapper<Text, IntWritable, Text, NamedNumber> {
    private final Text filename = new Text();
    private final NamedNumber word = new NamedNumber();

    @Override
    protected void map(Text key, IntWritable count, Context context)
        throws IOException, InterruptedException {
      byte[] bytes = key.getBytes();
      int bar = 0;
      while (bytes[bar] != '|') {
        bar++;
      }
      filename.set(bytes, bar + 1, key.getLength() - bar - 1);
      word.name.set(bytes, 0, bar);
      word.number = count.get();
      context.write(filename, word);
    }
  }

  private final NamedNumber document = new NamedNumber();

  @Override
  protected void reduce(Text filename, Iterable<NamedNumber> values, Context context)
      throws IOException, InterruptedException {
    List<NamedNumber> words = new ArrayList<>();
    double length = 0;
    for (NamedNumber word : values) {
      words.add(word.copy());
      length += word.number;
    }
    document.name.set(filename);
    for (NamedNumber word : words) {
      document.number = word.number / length;
      context.write(word.name, document);
    }
  }
}
