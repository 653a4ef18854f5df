import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;

/** A word and its count, or a document and a word's frequency in it. */
public final class NamedNumber implements Writable {
  final Text name = new Text();
  double number;

  NamedNumber copy() {
    NamedNumber copy = new NamedNumber();
    copy.name.set(name);
    copy.number = number;
    return copy;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    name.write(out);
    out.writeDouble(number);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    name.readFields(in);
    number = in.readDouble();
  }
}
