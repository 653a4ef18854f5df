import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.SequenceFile.CompressionType;
import org.apache.hadoop.io.SequenceFile.Reader;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.compress.CompressionCodecFactory;

/**
 * Hadoop's own reader and writer. {@code write LINES FOLDER} stores the lines in every form, keyed
 * by their numbers from -200. {@code read FILE} prints a file's records, split by split.
 */
public final class SequenceFiles {
  private static final Configuration CONFIGURATION = new Configuration();

  public static void main(String[] arguments) throws Exception {
    if (arguments[0].equals("read")) {
      read(arguments[1]);
      return;
    }
    List<String> lines = Files.readAllLines(java.nio.file.Path.of(arguments[1]));
    CONFIGURATION.setInt("io.seqfile.compress.blocksize", 400_000);
    for (boolean text : new boolean[] {true, false}) {
      write(arguments[2], lines, CompressionType.NONE, "default", text);
      for (String codec : List.of("default", "deflate", "gzip", "bzip2", "snappy")) {
        write(arguments[2], lines, CompressionType.RECORD, codec, text);
        write(arguments[2], lines, CompressionType.BLOCK, codec, text);
      }
    }
  }

  private static void write(String folder, List<String> lines, CompressionType type, String codec,
      boolean text) throws Exception {
    String name = type + "-" + codec + (text ? "-text" : "-bytes") + ".seq";
    try (Writer writer =
             SequenceFile.createWriter(CONFIGURATION, Writer.file(new Path(folder, name)),
                 Writer.keyClass(text ? Text.class : LongWritable.class),
                 Writer.valueClass(text ? Text.class : BytesWritable.class),
                 Writer.compression(
                     type, new CompressionCodecFactory(CONFIGURATION).getCodecByName(codec)))) {
      long number = -200;
      for (String line : lines) {
        Writable key = text ? new Text(Long.toString(number)) : new LongWritable(number);
        writer.append(key, text ? new Text(line) : new BytesWritable(line.getBytes(UTF_8)));
        if (++number % 100 == 0) {
          writer.sync();
        }
      }
    }
  }

  private static void read(String file) throws Exception {
    long size = Files.size(java.nio.file.Path.of(file));
    long splitSize = 150_000;
    Text key = new Text();
    Text value = new Text();
    try (PrintStream out = new PrintStream(System.out, false, UTF_8);
        Reader reader = new Reader(CONFIGURATION, Reader.file(new Path(file)))) {
      for (long start = 0; start < size; start += splitSize) {
        reader.sync(start);
        long end = start + splitSize;
        long position = reader.getPosition();
        boolean isOwn = position < end;
        while (isOwn && reader.next(key, value) && !(position >= end && reader.syncSeen())) {
          out.print(key + "\t" + value + "\n");
          position = reader.getPosition();
        }
      }
    }
  }
}
