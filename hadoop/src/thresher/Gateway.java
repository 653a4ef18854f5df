package thresher;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;

/**
 * Does for a thresher process what takes Hadoop's libraries. src/hadoop/gateway.h describes the
 * requests. This class serves those about files, and any failure ends the conversation.
 */
abstract class Gateway implements Closeable {
  protected final Configuration configuration;
  protected final DataInputStream requests;
  protected final DataOutputStream replies;

  private final Map<String, OutputStream> written = new HashMap<>();
  private String readName;
  private FSDataInputStream read;
  private byte[] buffer = new byte[0];

  Gateway(Configuration configuration, InputStream requests, OutputStream replies) {
    this.configuration = configuration;
    this.requests = new DataInputStream(new BufferedInputStream(requests));
    this.replies = new DataOutputStream(new BufferedOutputStream(replies));
  }

  /** Serves a request that is not about files. */
  protected abstract void serveOther(int request) throws IOException, InterruptedException;

  /** Where a file of that name is written. */
  protected abstract Path pathToWrite(String name) throws IOException, InterruptedException;

  /** Called for every request. */
  protected void showLife() {}

  /** Returns when the other side has closed its end. */
  final void serve() throws IOException, InterruptedException {
    for (int request; (request = requests.read()) >= 0; replies.flush()) {
      showLife();
      switch (request) {
        case 'f':
          find(new Path(readText()));
          break;
        case 'l':
          Path folder = new Path(readText());
          reply(storageOf(folder).listStatus(folder));
          break;
        case 'r':
          read(readText(), requests.readLong(), (int) requests.readLong());
          break;
        case 'w':
          write(readText());
          break;
        case 'c':
          close();
          replies.writeLong(0);
          break;
        default:
          serveOther(request);
      }
    }
  }

  @Override
  public final void close() throws IOException {
    for (OutputStream file : written.values()) {
      file.close();
    }
    written.clear();
    IOUtils.closeStream(read);
    readName = null;
  }

  protected final FileSystem storageOf(Path path) throws IOException {
    return path.getFileSystem(configuration);
  }

  static byte[] readBytes(DataInput in) throws IOException {
    byte[] bytes = new byte[(int) in.readLong()];
    in.readFully(bytes);
    return bytes;
  }

  static String readText(DataInput in) throws IOException {
    return new String(readBytes(in), StandardCharsets.UTF_8);
  }

  protected final String readText() throws IOException { return readText(requests); }

  protected final void reply(byte[] bytes, int length) throws IOException {
    replies.writeLong(length);
    replies.write(bytes, 0, length);
  }

  protected final void reply(String text) throws IOException {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    reply(bytes, bytes.length);
  }

  private void reply(FileStatus... entries) throws IOException {
    replies.writeLong(entries.length);
    for (FileStatus entry : entries) {
      reply(entry.getPath().toUri().getPath());
      replies.writeLong(entry.getLen());
      replies.writeLong(entry.isDirectory() ? 1 : 0);
    }
  }

  private void find(Path path) throws IOException {
    boolean isPattern = requests.readLong() != 0;
    FileStatus[] found = null;
    try {
      FileSystem storage = storageOf(path);
      found = isPattern ? storage.globStatus(path) : new FileStatus[] {storage.getFileStatus(path)};
    } catch (FileNotFoundException missing) {
      // The reply is an empty list.
    }
    reply(found == null ? new FileStatus[0] : found);
  }

  private byte[] buffer(int size) {
    if (buffer.length < size) {
      buffer = new byte[size];
    }
    return buffer;
  }

  private void read(String name, long offset, int length) throws IOException {
    if (!name.equals(readName)) {
      IOUtils.closeStream(read);
      Path path = new Path(name);
      read = storageOf(path).open(path);
      readName = name;
    }
    read.seek(offset);
    read.readFully(buffer(length), 0, length);
    replies.write(buffer, 0, length);
  }

  private void write(String name) throws IOException, InterruptedException {
    OutputStream file = written.get(name);
    if (file == null) {
      Path path = pathToWrite(name);
      file = storageOf(path).create(path, false);
      written.put(name, file);
    }
    int length = (int) requests.readLong();
    requests.readFully(buffer(length), 0, length);
    file.write(buffer, 0, length);
  }
}
