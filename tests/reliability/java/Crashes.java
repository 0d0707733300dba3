import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Crashes KIND LIBRARY brings the VM down, on a thread of its own. */
public final class Crashes {
  private int[] broken = new int[1];

  private static native void write();

  private static native void abort();

  private static native int recurse();

  /** The reference leads into the gap before the first object. */
  private static Crashes corrupted() {
    try {
      Field field = Unsafe.class.getDeclaredField("theUnsafe");
      field.setAccessible(true);
      Unsafe unsafe = (Unsafe) field.get(null);
      Crashes holder = new Crashes();
      unsafe.putInt(holder, unsafe.objectFieldOffset(Crashes.class.getDeclaredField("broken")), 1);
      return holder;
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  private static int length(int[] array) {
    return array.length;
  }

  private static void crash(String kind) {
    switch (kind) {
            case "codelet" -> length(corrupted().broken);
            case "intrinsic" -> java.util.Arrays.fill(corrupted().broken, 1);
            case "write" -> write();
            case "abort" -> abort();
            case "exit" -> exit();
            case "giveUp" -> giveUp();
            default -> recurse();
        }
    }

    private static native void exit();

    private static native void giveUp();

    public static void main(String[] arguments) {
        System.load(arguments[1]);
        new Thread(() -> crash(arguments[0]), "victim").start();
    }
}
