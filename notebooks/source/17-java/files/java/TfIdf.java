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
 * The TF-IDF weight of each word in each document, heaviest first: lines of id, word and weight.
 * The input comes from cut_words.py --layout documents. Each id must be on one line only.
 */
public class TfIdf extends Configured implements Tool {
  enum Seen { DOCUMENTS }

  /** Writes word → (id, term frequency). A line is a whole document, so its length is known. */
  public static class CountTerms extends Mapper<Text, Text, Text, Text> {
    @Override
    protected void map(Text id, Text text, Context context)
        throws IOException, InterruptedException {
      context.getCounter(Seen.DOCUMENTS).increment(1); // One with no words counts too
      StringTokenizer words = new StringTokenizer(text.toString());
      double length = words.countTokens(); // A double, since Java rounds int / int down
      Map<String, Integer> counts = new HashMap<>();
      while (words.hasMoreTokens()) counts.merge(words.nextToken(), 1, Integer::sum);
      for (String word : counts.keySet()) {
        context.write(new Text(word), new Text(id + "\t" + counts.get(word) / length));
      }
    }
  }

  /** Writes id → (word, term frequency, document frequency). */
  public static class CountDocuments extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text word, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      List<String[]> postings = new ArrayList<>(); // The values can be read only once
      for (Text value : values) postings.add(value.toString().split("\t"));
      for (String[] posting : postings) {
        String term = word + "\t" + posting[1] + "\t" + postings.size();
        context.write(new Text(posting[0]), new Text(term));
      }
    }
  }

  public static class Weigh extends Reducer<Text, Text, Text, Text> {
    private double documents;

    @Override
    protected void setup(Context context) {
      documents = context.getConfiguration().getLong("tfidf.documents", 0);
    }

    @Override
    protected void reduce(Text id, Iterable<Text> terms, Context context)
        throws IOException, InterruptedException {
      Map<Text, Double> weights = new TreeMap<>();
      for (Text term : terms) {
        String[] fields = term.toString().split("\t");
        double idf = Math.log(documents / Long.parseLong(fields[2]));
        weights.put(new Text(fields[0]), Double.parseDouble(fields[1]) * idf);
      }
      List<Text> words = new ArrayList<>(weights.keySet());
      words.sort(Comparator.comparingDouble(word -> -weights.get(word))); // Ties stay in word order
      for (Text word : words) context.write(id, new Text(word + "\t" + weights.get(word)));
    }
  }

  @Override
  public int run(String[] args) throws Exception {
    Path terms = new Path(args[1] + "-terms");

    Job count = textJob("count terms", new Path(args[0]), terms);
    count.setMapperClass(CountTerms.class);
    count.setReducerClass(CountDocuments.class);
    if (!count.waitForCompletion(true)) return 1;

    // No task of the first job sees every document, so their number comes from a counter.
    long documents = count.getCounters().findCounter(Seen.DOCUMENTS).getValue();
    getConf().setLong("tfidf.documents", documents);
    Job weigh = textJob("weigh terms", terms, new Path(args[1]));
    weigh.setReducerClass(Weigh.class); // No mapper class: the default one writes what it reads
    return weigh.waitForCompletion(true) ? 0 : 1;
  }

  private Job textJob(String name, Path input, Path output) throws IOException {
    Job job = Job.getInstance(getConf(), name);
    job.setJarByClass(TfIdf.class);
    job.setInputFormatClass(KeyValueTextInputFormat.class); // The key ends at the first tab
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    FileInputFormat.addInputPath(job, input);
    FileOutputFormat.setOutputPath(job, output);
    return job;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new TfIdf(), args));
  }
}
