import java.util.Objects;

/** Fails in the way that its argument names. */
public class Blames {
  static int[] unset;
  public static void main(String[] args) {
    int zero = args[0].length() - 6;
    int index = 5;
    Object thing = new Object();
    String nothing = null;
    switch (args[0]) {
      case "divide" -> System.out.println(1 / zero);
      case "index" -> System.out.println((new int[2])[index]);
      case "cast" -> System.out.println((String) thing);
      case "require" -> Objects.requireNonNull(nothing);
      default -> {
        try {
          System.out.println(unset.length);
        } finally {
          System.out.println("on the way out");
        }
      }
    }
  }
}
