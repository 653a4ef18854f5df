import java.io.IOException;
import org.apache.avro.mapreduce.AvroKeyInputFormat;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * TF-IDF in three MapReduce jobs: count each word in each document, divide by the document's
 * length, and weigh by the word's document frequency. Prints the seconds that they took.
 *
 * <p>On a cluster: {@code hadoop jar three-jobs-1.jar ThreeJobs -libjars avro-mapred-VERSION.jar
 * INPUT OUTPUT}, with that library also in HADOOP_CLASSPATH.
 */
public final class ThreeJobs extends Configured implements Tool {
  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new ThreeJobs(), arguments));
  }

  @Override
  public int run(String[] arguments) throws Exception {
    if (arguments.length != 2) {
      System.err.println("usage: ThreeJobs [Hadoop options] INPUT OUTPUT");
      return 2;
    }
    // By default the client would notice the end of each job up to five seconds late.
    getConf().setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 50);
    Path output = new Path(arguments[1]);

    String warmUp = getConf().get("tfidf.warm-up.input");
    if (warmUp != null) {
      weigh(new Path(warmUp), output);
      delete(output);
    }
    long start = System.nanoTime();
    weigh(new Path(arguments[0]), output);
    System.out.println((System.nanoTime() - start) / 1e9);
    return 0;
  }

  private void weigh(Path input, Path output) throws Exception {
    Path counts = output.suffix(".counts");
    Path frequencies = output.suffix(".frequencies");

    Job first = job("word counts", input, counts);
    first.setInputFormatClass(AvroKeyInputFormat.class);
    first.setMapperClass(WordCounts.class);
    first.setReducerClass(IntSumReducer.class);
    first.setOutputValueClass(IntWritable.class);
    complete(first);

    Job second = job("term frequencies", counts, frequencies);
    second.setMapperClass(TermFrequencies.ByDocument.class);
    second.setReducerClass(TermFrequencies.class);
    complete(second);

    Job third = job("weights", frequencies, output);
    long documents = first.getCounters().findCounter(TaskCounter.MAP_INPUT_RECORDS).getValue();
    third.getConfiguration().setLong(Weights.DOCUMENTS, documents);
    third.setReducerClass(Weights.class);
    third.setMapOutputValueClass(NamedNumber.class);
    third.setOutputValueClass(Text.class);
    third.setOutputFormatClass(TextOutputFormat.class);
    complete(third);

    delete(counts);
    delete(frequencies);
  }

  /** A job from and to SequenceFiles of text and named numbers, until it is told otherwise. */
  private Job job(String name, Path input, Path output) throws IOException {
    Job job = Job.getInstance(getConf(), name);
    job.setJarByClass(ThreeJobs.class);
    job.setInputFormatClass(SequenceFileInputFormat.class);
    job.setOutputFormatClass(SequenceFileOutputFormat.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(NamedNumber.class);
    FileInputFormat.addInputPath(job, input);
    FileOutputFormat.setOutputPath(job, output);
    return job;
  }

  private static void complete(Job job) throws Exception {
    if (!job.waitForCompletion(false)) {
      throw new IOException(job.getJobName() + " failed: " + job.getStatus().getFailureInfo());
    }
  }

  private void delete(Path folder) throws IOException {
    folder.getFileSystem(getConf()).delete(folder, true);
  }
}
