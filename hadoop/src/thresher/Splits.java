package thresher;

import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.security.TokenCache;

/** Hands Hadoop the splits that thresher planned, each with the hosts that store its start. */
public final class Splits extends InputFormat<NullWritable, NullWritable> {
  /** One map task's work, which only the worker understands. */
  public static final class Split extends InputSplit implements Writable {
    byte[] work;
    /** From 0 to 1, as the worker last reported it. */
    volatile float progress;

    private long length;
    private String[] hosts = {};

    @Override
    public long getLength() {
      return length;
    }

    @Override
    public String[] getLocations() {
      return hosts;
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeLong(work.length);
      out.write(work);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      work = Gateway.readBytes(in);
    }
  }

  @Override
  public List<InputSplit> getSplits(JobContext job) throws IOException {
    Path list = new Path(job.getConfiguration().get(Driver.JOB_FOLDER), "splits");
    List<InputSplit> splits = new ArrayList<>();
    List<Path> paths = new ArrayList<>();
    try (DataInputStream in = list.getFileSystem(job.getConfiguration()).open(list)) {
      for (long left = in.readLong(); left > 0; left--) {
        Split split = new Split();
        String file = Gateway.readText(in);
        long offset = in.readLong();
        split.length = in.readLong();
        split.readFields(in);
        if (split.length > 0) {
          Path path = new Path(file);
          paths.add(path);
          for (BlockLocation block :
              path.getFileSystem(job.getConfiguration()).getFileBlockLocations(path, offset, 1)) {
            split.hosts = block.getHosts();
          }
        }
        splits.add(split);
      }
    }
    // Under Kerberos, tasks need a token for each file system that they read.
    TokenCache.obtainTokensForNamenodes(
        job.getCredentials(), paths.toArray(new Path[0]), job.getConfiguration());
    return splits;
  }

  /** The worker reads by itself. Hadoop asks this reader only how far the task has come. */
  @Override
  public RecordReader<NullWritable, NullWritable> createRecordReader(
      InputSplit split, TaskAttemptContext task) {
    return new RecordReader<NullWritable, NullWritable>() {
      @Override
      public void initialize(InputSplit same, TaskAttemptContext context) {}

      @Override
      public boolean nextKeyValue() {
        return false;
      }

      @Override
      public NullWritable getCurrentKey() {
        return NullWritable.get();
      }

      @Override
      public NullWritable getCurrentValue() {
        return NullWritable.get();
      }

      @Override
      public float getProgress() {
        return ((Split) split).progress;
      }

      @Override
      public void close() {}
    };
  }
}
