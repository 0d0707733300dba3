import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;

/** A null goes through a map, a field and a queue before it is used. */
public class Orders {
  record Order(String customer) {}

  static String nameOf(int id) {
    return id == 7 ? null : "customer " + id;
  }

  public static void main(String[] args) {
    Map<Integer, String> names = new HashMap<>();
    for (int id = 0; id < 100; id++) names.put(id, nameOf(id));
    Queue<Order> queue = new ArrayDeque<>();
    for (int id = 0; id < 100; id++) queue.add(new Order(names.get(id)));
    int letters = 0;
    while (!queue.isEmpty()) letters += queue.poll().customer().length();
    System.out.println(letters);
  }
}
