package shown;

import java.util.*;

// Variables in every kind of scope.
public class Names extends Base implements Limits {
  enum Color { RED, GREEN }

  static class Counter {
    static int total = 7;
  }

  static String title = "names";
  int size = 3;

  class Inner {
    int depth = 2;

    void visit(int passed) {
      boolean flag = true;
      long big = 1L << 40;
      int[][] grid = {{1, 2}, {3, 4}};
      String word = new String("w\u00e9\u4e16");
      Integer boxed = 1000;
      Object none = null;
      Color color = Color.GREEN;
      List<String> words = new ArrayList<>(List.of("a", "b", "c"));
      Map<Object, Integer> map = new HashMap<>(Map.of("one", 1, 5, 50, 5L, 51, -9L, 90, Color.RED, 2));
      map.put(null, 0);
      new Runnable() {
        public void run() {
          look(passed + Counter.total);
        }
      }.run();
    }
  }

  static void look(int value) {}

  public static void main(String[] args) {
    new Names().new Inner().visit(11);
  }
}

class Base {
  static int inherited = 5;
  int size = 1;
}

interface Limits {
  int MOST = 99;
  String UNIT = "m";
}
