import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.mapred.AvroKey;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** The first job: from a document to (word|filename, count). Counting here spares a combiner. */
public final class WordCounts
    extends Mapper<AvroKey<GenericRecord>, NullWritable, Text, IntWritable> {
  private static final Pattern WORD = Pattern.compile("\\w+");
  private static final Set<String> STOP_WORDS =
      Set.of(("a about an and are as at be by com de en for from how in is it la of on or that the"
          + " this to was what when where who will with www")
              .split(" "));

  private final Text key = new Text();
  private final IntWritable count = new IntWritable();

  @Override
  protected void map(AvroKey<GenericRecord> record, NullWritable nothing, Context context)
      throws IOException, InterruptedException {
    ByteBuffer bytes = (ByteBuffer) record.datum().get("contents");
    String text =
        new String(bytes.array(), bytes.position(), bytes.remaining(), StandardCharsets.ISO_8859_1);

    Map<String, Integer> counts = new HashMap<>();
    for (Matcher words = WORD.matcher(text.toLowerCase(Locale.ROOT)); words.find();) {
      String word = words.group();
      if (word.charAt(0) >= 'a' && word.indexOf('_') < 0 && !STOP_WORDS.contains(word)) {
        counts.merge(word, 1, Integer::sum);
      }
    }

    String suffix = "|" + record.datum().get("filename");
    for (Map.Entry<String, Integer> entry : counts.entrySet()) {
      key.set(entry.getKey() + suffix);
      count.set(entry.getValue());
      context.write(key, count);
    }
  }
}
