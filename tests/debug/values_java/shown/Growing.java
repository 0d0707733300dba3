package shown;

import java.util.*;
import java.util.concurrent.*;

// Each of these collections must move its items to take one more.
public class Growing {
  static final Map<Integer, Integer> hashed = new HashMap<>(2, 1f);
  static final Map<Integer, Integer> concurrent = new ConcurrentHashMap<>(2);
  static final Map<Integer, Integer> tree = new TreeMap<>();
  static final Deque<Integer> deque = new ArrayDeque<>(2);
  static final List<Object> all = List.of(hashed, concurrent, tree, deque);

  static void grow(int key) {
    hashed.put(key, key);
    concurrent.put(key, key);
    tree.put(key, key);
    deque.add(key);
  }

  static void look() {}

  public static void main(String[] args) {
    grow(1);
    grow(2);
    look();
    grow(3);
    grow(4);
  }
}
