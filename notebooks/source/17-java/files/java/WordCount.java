import java.io.IOException;
import java.util.*;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Counts the words that are not in stop.txt, and sorts them: by count, descending, then word. */
public class WordCount extends Configured implements Tool {

  public static class FindWords extends Mapper<LongWritable, Text, Text, LongWritable> {
    private static final LongWritable ONE = new LongWritable(1);
    private Set<String> stopwords;

    @Override
    protected void setup(Context context) throws IOException {
      stopwords = Words.stopList("stop.txt"); // The distributed cache puts it in the task's folder
    }

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      for (String word : Words.of(line.toString())) {
        if (!stopwords.contains(word)) context.write(new Text(word), ONE);
      }
    }
  }

  public static class AddCounts extends Reducer<Text, LongWritable, Text, LongWritable> {
    @Override
    protected void reduce(Text word, Iterable<LongWritable> counts, Context context)
        throws IOException, InterruptedException {
      long total = 0; // An int would overflow above 2,147,483,647
      for (LongWritable count : counts) total += count.get();
      context.write(word, new LongWritable(total));
    }
  }

  /** The shuffle sorts only keys, so the count must be in the key. */
  public static class KeyByCount extends Mapper<Text, LongWritable, Entry, NullWritable> {
    @Override
    protected void map(Text word, LongWritable count, Context context)
        throws IOException, InterruptedException {
      context.write(new Entry(word, count), NullWritable.get());
    }
  }

  /** The lowest counts go to the last reducers, so the part files together are in order. */
  public static class RareLast extends Partitioner<Entry, NullWritable> {
    @Override
    public int getPartition(Entry entry, NullWritable nothing, int reducers) {
      return (int) Math.max(0, reducers - entry.count.get());
    }
  }

  @Override
  public int run(String[] args) throws Exception {
    Path counts = new Path(args[1] + "-counts");

    Job count = Job.getInstance(getConf(), "count words");
    count.setJarByClass(WordCount.class);
    count.setMapperClass(FindWords.class);
    count.setCombinerClass(AddCounts.class);
    count.setReducerClass(AddCounts.class);
    count.setOutputKeyClass(Text.class);
    count.setOutputValueClass(LongWritable.class);
    count.setOutputFormatClass(SequenceFileOutputFormat.class); // Keeps the types for the next job
    FileInputFormat.addInputPath(count, new Path(args[0]));
    FileOutputFormat.setOutputPath(count, counts);
    if (!count.waitForCompletion(true)) return 1;

    Job sort = Job.getInstance(getConf(), "sort by count");
    sort.setJarByClass(WordCount.class);
    sort.setInputFormatClass(SequenceFileInputFormat.class);
    sort.setMapperClass(KeyByCount.class);
    sort.setPartitionerClass(RareLast.class);
    sort.setNumReduceTasks(2); // No reducer class: the default one writes what it reads
    sort.setOutputKeyClass(Entry.class);
    sort.setOutputValueClass(NullWritable.class);
    FileInputFormat.addInputPath(sort, counts);
    FileOutputFormat.setOutputPath(sort, new Path(args[1]));
    return sort.waitForCompletion(true) ? 0 : 1;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new WordCount(), args));
  }
}
