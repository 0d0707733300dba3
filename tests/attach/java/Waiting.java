import java.util.concurrent.locks.ReentrantLock;

/** Prints "ready", and holds a lock and some objects until a line of its input says how to go on. */
public class Waiting {
  static class Kept {}

  static class Dropped {}

  static Object[] kept = new Object[123];

  public static void main(String[] arguments) throws Exception {
    for (int i = 0; i < kept.length; i++) kept[i] = new Kept();
    Object[] dropped = {new Dropped()};
    dropped[0] = null;
    ReentrantLock lock = new ReentrantLock();
    lock.lock();
    System.out.println("ready");
    switch (System.in.read()) {
      case 'e' -> System.exit(3);
      case 'h' -> Runtime.getRuntime().halt(4);
      case 'm' -> kept[0] = new byte[1 << 30];
      case 'c' -> {
        var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        ((sun.misc.Unsafe) field.get(null)).putInt(8, 0);
      }
      default -> {}
    }
    // What a tool must not change in a run that repeats.
    System.out.println(new Thread().getId() + " " + new Object().hashCode());
    lock.unlock();
  }
}
