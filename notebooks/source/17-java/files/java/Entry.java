import java.io.*;
import org.apache.hadoop.io.*;

/** A composite key. It sorts by count, descending, and then by word. */
public class Entry implements WritableComparable<Entry> {
  final Text word;
  final LongWritable count;

  public Entry(Text word, LongWritable count) {
    this.word = word;
    this.count = count;
  }

  /** Hadoop makes an empty key with this, and fills it with readFields. */
  public Entry() {
    this(new Text(), new LongWritable());
  }

  @Override
  public void write(DataOutput out) throws IOException {
    count.write(out);
    word.write(out);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    count.readFields(in); // The bytes have no names, so the order must be that of write
    word.readFields(in);
  }

  @Override
  public int compareTo(Entry other) {
    int byCount = other.count.compareTo(count); // Swapped, so the higher count comes first
    return byCount != 0 ? byCount : word.compareTo(other.word);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Entry && compareTo((Entry) other) == 0;
  }

  /** The default partitioner calls this, so equal keys must give one number in every task. */
  @Override
  public int hashCode() {
    return word.hashCode();
  }

  /** The key's line in a part file. */
  @Override
  public String toString() {
    return word + "\t" + count;
  }
}
