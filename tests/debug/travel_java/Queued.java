import java.util.HashMap;
import java.util.LinkedList;
import java.util.Map;
import java.util.Queue;

/** A null is itself a value of a map, and then an element of a queue. */
public class Queued {
  public static void main(String[] args) {
    Map<Integer, String> names = new HashMap<>();
    names.put(1, "one");
    names.put(2, null);
    Queue<String> queue = new LinkedList<>();
    for (int id = 1; id <= 2; id++) queue.add(names.get(id));
    while (!queue.isEmpty()) System.out.println(queue.poll().length());
  }
}
