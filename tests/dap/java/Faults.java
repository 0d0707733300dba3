import java.util.HashMap;
import java.util.Map;

public class Faults {
  static String lookUp() {
    return null; // made
  }

  public static void main(String[] args) {
    try {
      throw new IllegalStateException("first"); // state
    } catch (IllegalStateException expected) {
      System.out.println("caught");
    }
    try {
      System.out.println(1 / args.length); // divide
    } catch (ArithmeticException expected) {
      System.out.println("caught");
    }
    Map<String, String> names = new HashMap<>();
    names.put("key", lookUp());
    String name = names.get("key");
    System.out.println(name.length()); // fails
  }
}
