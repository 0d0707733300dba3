import java.io.FileInputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/** Writes fields, elements and locals in every way. */
public class Writes {
  static class Late {
    static long value = 5;
  }

  int field;
  double ratio;

  public static void main(String[] args) throws Throwable {
    Writes holder = new Writes();
    int[] numbers = {1, 2, 3};
    byte[] bytes = new byte[4];
    AtomicInteger counter = new AtomicInteger();
    numbers[1] = 2;
    Arrays.fill(numbers, 7);
    System.arraycopy(new int[] {40, 41, 42}, 1, numbers, 0, 2);
    int[] copy = numbers.clone();
    Array.setInt(numbers, 1, 9);
    counter.compareAndSet(1, 2);
    counter.addAndGet(30);
    holder.field = 3;
    Writes.class.getDeclaredField("field").setInt(holder, 4);
    MethodHandles.lookup().findSetter(Writes.class, "field", int.class).invoke(holder, 5);
    try (FileInputStream in = new FileInputStream(args[0])) {
      in.read(bytes);
    }
    Late.value = 6;
    long sum = twice(Late.value);
    Integer boxed = numbers[0] + 1;
    int unboxed = boxed;
    System.out.println(sum + unboxed + copy[1] + holder.ratio);
  }

  static long twice(long n) {
    n *= 2;
    return n;
  }
}
