import java.io.BufferedReader;
import java.io.FileWriter;
import java.io.InputStreamReader;
import java.util.Random;

/** Has an effect, and takes values from a clock, a random generator and standard input. */
public class Appends {
  public static void main(String[] args) throws Exception {
    String drawn = System.nanoTime() + " " + new Random().nextLong();
    String typed = new BufferedReader(new InputStreamReader(System.in)).readLine();
    try (FileWriter log = new FileWriter(args[0], true)) {
      log.write(typed + "\n");
    }
    System.out.println("drawn: " + drawn);
    done(drawn, typed);
  }

  static void done(String drawn, String typed) {}
}
