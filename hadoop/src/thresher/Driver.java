package thresher;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/**
 * The client's gateway, on descriptors 3 and 4: it submits jobs and watches them. When the client
 * is gone, for whatever reason, it kills the job and removes the scratch folders.
 */
public final class Driver extends Gateway {
  static final String JOB_FOLDER = "thresher.job.folder";
  static final String KIT = "thresher.kit";

  /** On this machine: the classes, the worker's kit, and whatever else the client keeps. */
  private final File localFolder;

  private Path scratch;
  private Job job;

  private Driver(Configuration configuration, File localFolder) throws IOException {
    super(configuration, new FileInputStream("/dev/fd/3"), new FileOutputStream("/dev/fd/4"));
    this.localFolder = localFolder;
  }

  public static void main(String[] arguments) throws IOException {
    GenericOptionsParser options = new GenericOptionsParser(new JobConf(), arguments);
    Driver driver = new Driver(options.getConfiguration(), new File(options.getRemainingArgs()[0]));
    try {
      driver.serve();
    } catch (IOException | InterruptedException | RuntimeException fault) {
      System.err.println("thresher: " + describe(fault));
    } finally {
      driver.cleanUp();
    }
    System.exit(0);
  }

  /** The message, without the stack trace that a remote exception carries in it. */
  static String describe(Exception fault) {
    return (fault.getMessage() == null ? fault.toString() : fault.getMessage()).split("\n\tat ")[0];
  }

  @Override
  protected Path pathToWrite(String name) {
    return new Path(name);
  }

  @Override
  protected void serveOther(int request) throws IOException, InterruptedException {
    switch (request) {
      case 's':
        makeScratch(new Path(readText()));
        break;
      case 'j':
        submit(readText(), new Path(readText()), (int) requests.readLong());
        break;
      case '?':
        JobStatus status = job.getStatus();
        replies.writeLong(status.isJobComplete() ? 1 : 0);
        replies.writeLong(status.getState() == JobStatus.State.SUCCEEDED ? 1 : 0);
        replies.writeLong((long) (1000 * status.getMapProgress()));
        replies.writeLong((long) (1000 * status.getReduceProgress()));
        reply(String.valueOf(status.getFailureInfo()));
        break;
      case 'm':
        move(new Path(readText()), new Path(readText()));
        break;
      default:
        throw new IOException("the client sent the unknown request " + request);
    }
  }

  private void makeScratch(Path path) throws IOException {
    FileSystem storage = storageOf(path);
    scratch = storage.makeQualified(path);
    storage.mkdirs(scratch.getParent());
    FileSystem.mkdirs(storage, scratch, new FsPermission((short) 0700));
    reply(scratch.toString());
  }

  /** Unlike FileSystem's, this rename fails if the target exists, even as a folder. */
  private void move(Path from, Path to) throws IOException {
    FileContext.getFileContext(from.toUri(), configuration)
        .rename(from, storageOf(to).makeQualified(to));
    replies.writeLong(0);
  }

  private void submit(String name, Path folder, int reducers)
      throws IOException, InterruptedException {
    stopJob();
    Job next = Job.getInstance(configuration);
    Configuration settings = next.getConfiguration();
    settings.setIfUnset("mapreduce.job.name", name);
    settings.set(JOB_FOLDER, folder.toString());
    // Version 2 would let the files of a failed attempt show.
    settings.setInt("mapreduce.fileoutputcommitter.algorithm.version", 1);
    for (String side : new String[] {"map", "reduce"}) {
      String key = "mapreduce." + side + ".java.opts";
      String inherited = settings.get(key, settings.get("mapred.child.java.opts", ""));
      settings.set(key, inherited + " " + settings.get("thresher.java.opts"));
    }
    ship(next);
    next.setInputFormatClass(Splits.class);
    next.setMapperClass(Tasks.Map.class);
    next.setPartitionerClass(Tasks.Addressed.class);
    next.setReducerClass(Tasks.Reduce.class);
    next.setNumReduceTasks(reducers);
    next.setOutputKeyClass(BytesWritable.class);
    next.setOutputValueClass(BytesWritable.class);
    next.setOutputFormatClass(Tasks.OwnFiles.class);
    FileOutputFormat.setOutputPath(next, new Path(folder, "out"));
    try {
      next.submit();
    } catch (ClassNotFoundException missing) {
      throw new IOException(missing);
    }
    job = next;
    reply(job.getJobID().toString());
  }

  private void ship(Job next) throws IOException {
    File kit = new File(localFolder, "kit");
    if (configuration.get("mapreduce.framework.name", "local").equals("local")) {
      next.getConfiguration().set(KIT, kit.getPath());
      return;
    }
    File jar = new File(localFolder, "thresher.jar");
    Path archive = new Path(scratch, "thresher-kit.zip");
    if (!jar.exists()) {
      zip(new File(localFolder, "thresher"), "thresher/", new FileOutputStream(jar));
      zip(kit, "", storageOf(archive).create(archive));
    }
    next.setJar(jar.getPath());
    next.addCacheArchive(URI.create(archive.toUri().toASCIIString()));
    next.getConfiguration().set(KIT, archive.getName());
  }

  private static void zip(File folder, String prefix, OutputStream out) throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(out))) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      for (File file : FileUtil.listFiles(folder)) {
        zip.putNextEntry(new ZipEntry(prefix + file.getName()));
        Files.copy(file.toPath(), zip);
      }
    }
  }

  private void stopJob() throws IOException {
    if (job != null && !job.isComplete()) {
      job.killJob();
    }
  }

  private void cleanUp() throws IOException {
    try {
      stopJob();
      if (scratch != null) {
        storageOf(scratch).delete(scratch, true);
      }
    } finally {
      FileUtil.fullyDelete(localFolder);
    }
  }
}
