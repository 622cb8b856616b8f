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

/**
 * For each token, the titles that hold it, heaviest first: a line of token, id, title and weight
 * for each. The input comes from cut_words.py --layout titles.
 */
public class InvertedIndex extends Configured implements Tool {

  /** A line's fields are the id, the title, and then each token and its weight. */
  public static class Invert extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split("\t");
      if (fields.length <= 2) context.getCounter("Index", "Titles with no token").increment(1);
      for (int i = 2; i < fields.length; i += 2) {
        String posting = String.join("\t", fields[0], fields[1], fields[i + 1]);
        context.write(new Text(fields[i]), new Text(posting));
      }
    }
  }

  public static class ListPostings extends Reducer<Text, Text, Text, Text> {
    // Values arrive in no set order, so the id decides between equal weights.
    private static final Comparator<String[]> HEAVIEST_FIRST =
        Comparator.comparingDouble((String[] posting) -> -Double.parseDouble(posting[2]))
            .thenComparing(posting -> new Text(posting[0]));

    @Override
    protected void reduce(Text token, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      List<String[]> postings = new ArrayList<>(); // Strings are copies: Hadoop reuses the Text
      for (Text value : values) postings.add(value.toString().split("\t"));
      postings.sort(HEAVIEST_FIRST);
      for (String[] posting : postings) context.write(token, new Text(String.join("\t", posting)));
    }
  }

  @Override
  public int run(String[] args) throws Exception {
    Job job = Job.getInstance(getConf(), "inverted index");
    job.setJarByClass(InvertedIndex.class);
    job.setMapperClass(Invert.class);
    job.setReducerClass(ListPostings.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    return job.waitForCompletion(true) ? 0 : 1;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new InvertedIndex(), args));
  }
}
