import java.io.IOException;
import java.nio.file.*;
import java.text.Normalizer;
import java.util.*;
import java.util.regex.*;

/** Finds words and reads stop lists, so that both are spelt in the same way. */
public class Words {
  // Letters and digits of any language, with their accents. An apostrophe may join two parts.
  private static final String PART = "[\\p{L}\\p{N}][\\p{L}\\p{N}\\p{M}]*";
  private static final Pattern WORD = Pattern.compile(PART + "(?:'" + PART + ")*");

  public static List<String> of(String line) {
    List<String> words = new ArrayList<>();
    Matcher matcher = WORD.matcher(normalise(line));
    while (matcher.find()) words.add(matcher.group());
    return words;
  }

  /** The file is UTF-8, with spaces or line ends between its words. "# " starts a comment line. */
  public static Set<String> stopList(String file) throws IOException {
    Set<String> words = new HashSet<>();
    for (String line : Files.readAllLines(Paths.get(file))) {
      String text = normalise(line).replace("\uFEFF", ""); // Some editors start a file with this
      if (!text.startsWith("# ")) Collections.addAll(words, text.split("(?U)\\s+"));
    }
    return words;
  }

  private static String normalise(String text) {
    String plain = Normalizer.normalize(text, Normalizer.Form.NFC).replace('’', '\'');
    return plain.replace('‘', '\'').toLowerCase(Locale.ROOT); // ROOT: the same on every machine
  }
}
