package thresher;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Runs the shipped thresher binary for one task attempt, and serves its requests. */
abstract class Worker {
  /** The kind of failure that is not the worker's own report; see src/hadoop/job_plan.h. */
  private static final char ACCIDENT = 'a';

  private final TaskInputOutputContext<?, ?, BytesWritable, BytesWritable> task;
  private final Configuration configuration;
  private boolean done;
  private String failure;

  Worker(TaskInputOutputContext<?, ?, BytesWritable, BytesWritable> task) {
    this.task = task;
    this.configuration = task.getConfiguration();
  }

  /** The next piece of the task's input; empty at the end. */
  abstract BytesWritable pull() throws IOException, InterruptedException;

  void report(float progress) throws IOException, InterruptedException {}

  final void run(String side) throws IOException, InterruptedException {
    File scratch = Files.createTempDirectory("thresher").toFile();
    try {
      converse(side, scratch);
    } catch (IOException | RuntimeException accident) {
      if (failure == null) {
        failure = ACCIDENT + Driver.describe(accident);
      }
      leaveFailure();
      throw new IOException(failure.substring(1), accident);
    } finally {
      FileUtil.fullyDelete(scratch);
    }
  }

  private void converse(String side, File scratch) throws IOException, InterruptedException {
    String kit = new File(configuration.get(Driver.KIT)).getAbsolutePath();
    String folder = configuration.get(Driver.JOB_FOLDER);
    File messages = new File(scratch, "messages");
    ProcessBuilder command = new ProcessBuilder(
        kit + "/loader", "--library-path", kit, kit + "/thresher", "--task", side, kit);
    Process process = command.directory(scratch).redirectError(messages).start();
    IOException broken = null;
    try (Requests requests = new Requests(process)) {
      requests.greet(folder);
      requests.serve();
    } catch (IOException fault) {
      broken = fault;
    } finally {
      if (!done) {
        process.destroyForcibly();
      }
    }
    int status = process.waitFor();
    // A request that is cut short has no message, and the worker's status says more.
    if (broken != null && (done || broken.getMessage() != null)) {
      throw broken;
    }
    if (!done) {
      byte[] said = Files.readAllBytes(messages.toPath());
      throw new IOException("the worker ended with status " + status + " "
          + new String(said, StandardCharsets.UTF_8));
    }
  }

  /** The client watches this folder, since Hadoop's diagnostics may not outlive the job. */
  private void leaveFailure() throws IOException {
    Path folder = new Path(configuration.get(Driver.JOB_FOLDER), "failures");
    Path note = new Path(folder, task.getTaskAttemptID().toString());
    try (OutputStream out = note.getFileSystem(configuration).create(note)) {
      out.write(failure.getBytes(StandardCharsets.UTF_8));
    }
  }

  private final class Requests extends Gateway {
    private final BytesWritable key = new BytesWritable();
    private final BytesWritable value = new BytesWritable();

    Requests(Process process) {
      super(Worker.this.configuration, process.getInputStream(), process.getOutputStream());
    }

    /** Tells the worker its job's folder and Hadoop's number for its task. */
    void greet(String folder) throws IOException {
      reply(folder);
      replies.writeLong(task.getTaskAttemptID().getTaskID().getId());
      replies.flush();
    }

    @Override
    protected void showLife() {
      task.progress(); // Hadoop kills a task that is silent for ten minutes.
    }

    @Override
    protected Path pathToWrite(String name) throws IOException, InterruptedException {
      return new Path(FileOutputFormat.getWorkOutputPath(task), name);
    }

    @Override
    protected void serveOther(int request) throws IOException, InterruptedException {
      switch (request) {
        case 'e':
          task.write(fill(key), fill(value));
          break;
        case 'p':
          BytesWritable piece = pull();
          reply(piece.getBytes(), piece.getLength());
          break;
        case 'n':
          task.getCounter("thresher", readText()).increment(requests.readLong());
          break;
        case '%':
          report(requests.readLong() / 1000f);
          break;
        case '!':
          failure = readText();
          break;
        case '.':
          done = true;
          break;
        default:
          throw new IOException("the worker sent the unknown request " + request);
      }
    }

    private BytesWritable fill(BytesWritable bytes) throws IOException {
      bytes.setSize(0);
      bytes.setSize((int) requests.readLong());
      requests.readFully(bytes.getBytes(), 0, bytes.getLength());
      return bytes;
    }
  }
}
