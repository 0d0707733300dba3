import java.io.File;

public class Streams {
  public static void main(String[] args) throws Exception {
    if (args[0].equals("bytes")) {
      for (int each : new int[] {0xE2, 0x82, 0xAC, ' ', 0xFF, 0, ' ', 0xE2}) {
        System.out.write(each);
        System.out.flush();
        Thread.sleep(10);
      }
    } else if (args[0].equals("much")) {
      for (int i = 0; i < 30000; i++) System.out.println(i);
      System.out.flush(); // written
    } else {
      System.out.println(String.join("|", args));
      System.out.println(new File("").getAbsolutePath());
      System.out.println(System.getenv("SET") + " " + System.getenv("HOME") + " " + System.getProperty("given"));
      System.err.print(new String(System.in.readAllBytes()));
      System.exit(7);
    }
  }
}
