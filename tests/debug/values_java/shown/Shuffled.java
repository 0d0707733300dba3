package shown;

import java.util.*;
import java.util.concurrent.*;

// Changes one collection of each kind at random, and prints each as Java sees it.
public class Shuffled {
  // Equal hashes make HashMap and ConcurrentHashMap turn a bucket into a tree.
  static final int COLLIDING = 65537;

  static final List<Object> all = new ArrayList<>();
  static Random random;

  static Integer number() {
    return random.nextBoolean() ? random.nextInt(60) - 10 : random.nextInt(30) * COLLIDING;
  }

  static <C extends Collection<Integer>> C fill(C collection) {
    for (int left = random.nextInt(90); left > 0; left--) {
      int choice = random.nextInt(6);
      if (choice == 0) collection.remove(number());
      else if (choice == 1 && collection instanceof Queue<Integer> queue) queue.poll();
      else if (choice == 2 && collection instanceof Deque<Integer> deque) deque.addFirst(number());
      else if (collection instanceof Queue<Integer> queue) queue.offer(number());
      else collection.add(number());
    }
    all.add(collection);
    return collection;
  }

  static <M extends Map<? super Integer, ? super Integer>> M fill(M map, boolean withNull) {
    for (int left = random.nextInt(90); left > 0; left--) {
      Integer key = number();
      // A weak map must not lose a key between the two prints.
      keys.add(key);
      if (random.nextInt(5) == 0) map.remove(key);
      else map.put(key, number());
    }
    if (withNull) map.put(null, null);
    all.add(map);
    return map;
  }

  static final List<Integer> keys = new ArrayList<>();

  static void addViews(Map<?, ?> map) {
    Collections.addAll(all, map.keySet(), map.values(), Collections.unmodifiableMap(map));
  }

  static void addSublists(List<Integer> list) {
    int end = random.nextInt(list.size() + 1);
    List<Integer> part = list.subList(random.nextInt(end + 1), end);
    Collections.addAll(all, part, part.subList(part.size() / 2, part.size()), Collections.unmodifiableList(part));
  }

  static void addCollections() {
    addSublists(fill(new ArrayList<>()));
    addSublists(fill(new LinkedList<>()));
    addSublists(fill(new Vector<>()));
    addSublists(fill(new CopyOnWriteArrayList<>()));
    addSublists(List.copyOf(fill(new Stack<>())));
    all.add(Arrays.asList(fill(new ArrayDeque<>()).toArray()));
    for (Collection<Integer> each : List.<Collection<Integer>>of(new PriorityQueue<>(), new HashSet<>(),
        new LinkedHashSet<>(), new TreeSet<>(Comparator.reverseOrder()), new CopyOnWriteArraySet<>(),
        new ConcurrentSkipListSet<>(), ConcurrentHashMap.newKeySet(), new ArrayBlockingQueue<>(7),
        new LinkedBlockingQueue<>(), new LinkedBlockingDeque<>(), new PriorityBlockingQueue<>(),
        new LinkedTransferQueue<>(), new ConcurrentLinkedQueue<>(), new ConcurrentLinkedDeque<>(),
        Collections.newSetFromMap(new TreeMap<>()), Collections.asLifoQueue(new ArrayDeque<>()),
        Collections.synchronizedSet(new HashSet<>()), Collections.checkedList(new ArrayList<>(), Integer.class))) {
      fill(each);
    }
  }

  static void addMaps() {
    addViews(fill(new HashMap<>(), true));
    addViews(fill(new LinkedHashMap<>(4, 0.75f, true), true));
    addViews(fill(new IdentityHashMap<>(), true));
    addViews(fill(new WeakHashMap<>(), true));
    addViews(fill(new TreeMap<>(), false));
    addViews(fill(new Hashtable<>(), false));
    addViews(fill(new ConcurrentHashMap<>(), false));
    addViews(fill(new ConcurrentSkipListMap<>(), false));
    fill(new Properties(), false);
    fill(Collections.synchronizedMap(new HashMap<>()), true);
  }

  static <E extends Enum<E>> void addEnums(Class<E> type) {
    EnumMap<E, Integer> map = new EnumMap<>(type);
    E[] constants = type.getEnumConstants();
    for (int i = 0; i < 5; i++) map.put(constants[random.nextInt(constants.length)], i == 0 ? null : number());
    Collections.addAll(all, map, map.keySet(), EnumSet.copyOf(map.keySet()));
  }

  static void look() {}

  public static void main(String[] args) {
    random = new Random(Long.parseLong(args[0]));
    addCollections();
    addMaps();
    addEnums(TimeUnit.class);
    addEnums(Character.UnicodeScript.class);
    Collections.addAll(all, List.of(), List.of(1), List.of(1, 2), Set.of(), Set.of(1), Map.of(), Map.of(1, 2),
        Collections.emptyList(), Collections.emptySet(), Collections.emptyMap(), Collections.singleton(1),
        Collections.singletonList(null), Collections.singletonMap(1, 2), Collections.nCopies(3, 4));
    for (Object each : all) {
      int size = each instanceof Map<?, ?> map ? map.size() : ((Collection<?>) each).size();
      System.out.println("java: (" + size + ") " + each);
    }
    look();
  }
}
