package shown;

import java.util.*;
import java.util.concurrent.atomic.*;

// Objects that print by content.
public class Contents {
  enum Planet {
    EARTH;

    final int moons = 1;
  }

  static class Tagged extends ArrayList<Integer> {
    int size = -1;
  }

  static class Plain {
    List<Integer> list = Arrays.asList(1, 2);
    Long boxed = 5L;
    Planet planet = Planet.EARTH;
    Plain self = this;
  }

  static class Custom extends AbstractList<String> {
    public String get(int index) {
      throw new AssertionError("the debugger ran Java code");
    }

    public int size() {
      return get(0).length();
    }
  }

  static Object builder = new StringBuilder("a\"\n").append('\u4e16');
  static Object buffer = new StringBuffer("xyz").deleteCharAt(2);
  static Object holders = List.of(new AtomicInteger(1), new AtomicBoolean(true), new AtomicReference<>("r"),
      Optional.of(List.of(2L)), Optional.empty(), OptionalInt.of(0));
  static Object nested = new TreeMap<>(Map.of("a", List.of(1), "b", Map.of('c', Set.of(1.5)), "d", new int[] {7}));
  static Object plain = new Plain();
  static Object boxes = new Integer[] {1, null};
  static Object many = Collections.nCopies(1_000_000, 0);
  static Object opaque = Collections.unmodifiableList(new Custom());
  static Set<Integer> salted = Set.of(1, 2, 3, 4);
  static Map<Integer, Integer> saltedMap = Map.of(1, 10, 2, 20, 3, 30);
  static String[] twinKeys = {new String("k"), new String("k")};
  static Map<String, Integer> twins = new IdentityHashMap<>();
  static Tagged tagged = new Tagged();
  static List<Object> cyclic = new LinkedList<>();
  static List<Object> wide = List.of();

  static void look() {}

  public static void main(String[] args) {
    twins.put(twinKeys[0], 1);
    twins.put(twinKeys[1], 2);
    tagged.add(4);
    cyclic.add(1);
    cyclic.add(cyclic);
    for (int i = 0; i < 30; i++) wide = Collections.nCopies(1000, wide);
    look();
  }
}
