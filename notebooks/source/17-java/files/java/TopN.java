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

/** The topn.n most frequent words of Chinese text that cut_words.py has cut, less stop.txt. */
public class TopN extends Configured implements Tool {

  public static class ReadWords extends Mapper<LongWritable, Text, Text, LongWritable> {
    private static final LongWritable ONE = new LongWritable(1);
    private Set<String> stopwords;
    private int minLength;

    @Override
    protected void setup(Context context) throws IOException {
      stopwords = Words.stopList("stop.txt");
      minLength = context.getConfiguration().getInt("topn.min.length", 1);
    }

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      StringTokenizer words = new StringTokenizer(line.toString());
      while (words.hasMoreTokens()) {
        String word = words.nextToken();
        int length = word.codePointCount(0, word.length()); // length() counts 𠮷 as two
        if (length >= minLength && !stopwords.contains(word)) context.write(new Text(word), ONE);
      }
    }
  }

  public static class KeepBest extends Reducer<Text, LongWritable, Text, LongWritable> {
    // Not a map from count to word, in which words with the same count would replace each other.
    private final TreeSet<Entry> best = new TreeSet<>();
    private int n;

    @Override
    protected void setup(Context context) {
      n = context.getConfiguration().getInt("topn.n", 50);
    }

    @Override
    protected void reduce(Text word, Iterable<LongWritable> counts, Context context) {
      long total = 0;
      for (LongWritable count : counts) total += count.get();
      best.add(new Entry(new Text(word), new LongWritable(total))); // Copy: Hadoop reuses word
      if (best.size() > n) best.pollLast();
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      for (Entry entry : best) context.write(entry.word, entry.count);
    }
  }

  @Override
  public int run(String[] args) throws Exception {
    Job job = Job.getInstance(getConf(), "top words");
    job.setJarByClass(TopN.class);
    job.setMapperClass(ReadWords.class);
    job.setCombinerClass(LongSumReducer.class); // Not KeepBest, which would drop partial counts
    job.setReducerClass(KeepBest.class);
    job.setNumReduceTasks(1); // Each reducer would write its own Top-N
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    return job.waitForCompletion(true) ? 0 : 1;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new TopN(), args));
  }
}
