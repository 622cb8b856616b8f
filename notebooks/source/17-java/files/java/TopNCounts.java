import java.io.IOException;
import java.util.*;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** The topn.n highest totals of "word TAB count" lines, with a priority queue in each mapper. */
public class TopNCounts extends Configured implements Tool {

  public static class ReadCount extends Mapper<LongWritable, Text, Text, LongWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      if (line.toString().trim().isEmpty()) return;
      String[] fields = line.toString().split("\t", 2);
      context.write(new Text(fields[0].trim()), new LongWritable(Long.parseLong(fields[1].trim())));
    }
  }

  public static class LocalBest extends Mapper<Text, LongWritable, Entry, NullWritable> {
    // Entry sorts the best first. Reversed, the weakest is at the front, where poll removes it.
    private final PriorityQueue<Entry> queue = new PriorityQueue<>(Collections.reverseOrder());
    private int n;

    @Override
    protected void setup(Context context) {
      n = context.getConfiguration().getInt("topn.n", 10);
    }

    @Override
    protected void map(Text word, LongWritable count, Context context) {
      // Keep copies: Hadoop puts the next record into the same two objects.
      queue.add(new Entry(new Text(word), new LongWritable(count.get())));
      if (queue.size() > n) queue.poll();
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      for (Entry entry : queue) context.write(entry, NullWritable.get());
    }
  }

  /** The shuffle has sorted the entries, so the first N are the best. */
  public static class FirstN extends Reducer<Entry, NullWritable, Entry, NullWritable> {
    private int left;

    @Override
    protected void setup(Context context) {
      left = context.getConfiguration().getInt("topn.n", 10);
    }

    @Override
    protected void reduce(Entry entry, Iterable<NullWritable> values, Context context)
        throws IOException, InterruptedException {
      for (NullWritable nothing : values) {
        if (left-- > 0) context.write(entry, nothing);
      }
    }
  }

  @Override
  public int run(String[] args) throws Exception {
    Path totals = new Path(args[1] + "-totals");

    // A mapper may drop a word only when it sees the word's whole count. So add up first.
    Job add = Job.getInstance(getConf(), "add counts");
    add.setJarByClass(TopNCounts.class);
    add.setMapperClass(ReadCount.class);
    add.setReducerClass(LongSumReducer.class);
    add.setOutputKeyClass(Text.class);
    add.setOutputValueClass(LongWritable.class);
    add.setOutputFormatClass(SequenceFileOutputFormat.class);
    FileInputFormat.addInputPath(add, new Path(args[0]));
    FileOutputFormat.setOutputPath(add, totals);
    if (!add.waitForCompletion(true)) return 1;

    Job choose = Job.getInstance(getConf(), "choose the best");
    choose.setJarByClass(TopNCounts.class);
    choose.setInputFormatClass(SequenceFileInputFormat.class);
    choose.setMapperClass(LocalBest.class);
    choose.setReducerClass(FirstN.class);
    choose.setNumReduceTasks(1); // Each reducer would write its own Top-N
    choose.setOutputKeyClass(Entry.class);
    choose.setOutputValueClass(NullWritable.class);
    FileInputFormat.addInputPath(choose, totals);
    FileOutputFormat.setOutputPath(choose, new Path(args[1]));
    return choose.waitForCompletion(true) ? 0 : 1;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new TopNCounts(), args));
  }
}
