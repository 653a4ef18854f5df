package thresher;

import java.io.IOException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/** The parts of a MapReduce job that leave all the work to a {@link Worker}. */
public final class Tasks {
  private Tasks() {}

  /** Its worker pulls the split's work. */
  public static final class Map
      extends Mapper<NullWritable, NullWritable, BytesWritable, BytesWritable> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      Splits.Split split = (Splits.Split) context.getInputSplit();
      new Worker(context) {
        private boolean pulled;

        @Override
        BytesWritable pull() {
          BytesWritable work = new BytesWritable(pulled ? new byte[0] : split.work);
          pulled = true;
          return work;
        }

        @Override
        void report(float progress) throws IOException, InterruptedException {
          split.progress = progress;
          context.nextKeyValue();
        }
      }.run("map");
    }
  }

  /** Its worker pulls the values, in the order of their keys. */
  public static final class Reduce
      extends Reducer<BytesWritable, BytesWritable, BytesWritable, BytesWritable> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      new Worker(context) {
        @Override
        BytesWritable pull() throws IOException, InterruptedException {
          return context.nextKeyValue() ? context.getCurrentValue() : new BytesWritable();
        }
      }.run("reduce");
    }
  }

  /** A key starts with the number of its reducer. */
  public static final class Addressed extends Partitioner<BytesWritable, BytesWritable> {
    @Override
    public int getPartition(BytesWritable key, BytesWritable value, int reducers) {
      return WritableComparator.readInt(key.getBytes(), 0);
    }
  }

  /** Workers write files of their own in the attempt's folder, which Hadoop then commits. */
  public static final class OwnFiles extends FileOutputFormat<BytesWritable, BytesWritable> {
    @Override
    public RecordWriter<BytesWritable, BytesWritable> getRecordWriter(TaskAttemptContext task) {
      return new NullOutputFormat<BytesWritable, BytesWritable>().getRecordWriter(task);
    }
  }
}
