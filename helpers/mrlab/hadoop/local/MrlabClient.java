import java.io.*;
import java.net.StandardProtocolFamily;
import java.net.URLDecoder;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.hadoop.streaming.StreamJob;
import org.apache.hadoop.util.ToolRunner;

/** Hadoop Streaming's own client, in a JVM that stays. client_daemon.py describes the requests. */
public class MrlabClient {
  private static final PrintStream OWN_LOG = System.err;
  private static final ThreadLocal<OutputStream> LOG = ThreadLocal.withInitial(() -> OWN_LOG);

  public static void main(String[] args) throws IOException {
    sendOutputToEachThreadsLog();
    ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    server.bind(UnixDomainSocketAddress.of(args[0]));
    while (true) {
      SocketChannel caller = server.accept();
      new Thread(() -> serve(caller)).start();
    }
  }

  private static void serve(SocketChannel caller) {
    try (caller) {
      String request = new BufferedReader(Channels.newReader(caller, "UTF-8")).readLine();
      String[] words = request.split(" ", -1);
      Arrays.setAll(words, i -> URLDecoder.decode(words[i], StandardCharsets.UTF_8));
      int[] status = {1};
      Thread job = new Thread(() -> status[0] = run(words));
      job.start();
      caller.configureBlocking(false);
      while (job.isAlive()) {
        if (hasHungUp(caller)) {
          job.interrupt(); // again and again, since Hadoop lets some pass
        }
        job.join(50);
      }
      caller.write(ByteBuffer.wrap(new byte[] {(byte) status[0]}));
    } catch (IOException | InterruptedException error) {
      error.printStackTrace();
    }
  }

  private static boolean hasHungUp(SocketChannel caller) {
    try {
      return caller.read(ByteBuffer.allocate(1)) < 0;
    } catch (IOException error) {
      return true;
    }
  }

  private static int run(String[] words) {
    try (OutputStream log = new FileOutputStream(words[0])) {
      LOG.set(log);
      try {
        return ToolRunner.run(new StreamJob(), Arrays.copyOfRange(words, 1, words.length));
      } catch (Exception error) {
        error.printStackTrace();
      }
    } catch (IOException error) {
      error.printStackTrace(OWN_LOG);
    }
    return 1;
  }

  /** Before log4j starts, since it keeps the stream that it first finds. */
  private static void sendOutputToEachThreadsLog() {
    OutputStream toLog = new OutputStream() {
      @Override
      public void write(int oneByte) throws IOException {
        LOG.get().write(oneByte);
      }

      @Override
      public void write(byte[] bytes, int start, int length) throws IOException {
        LOG.get().write(bytes, start, length);
      }
    };
    System.setErr(new PrintStream(toLog, true, StandardCharsets.UTF_8));
    System.setOut(System.err);
  }
}
