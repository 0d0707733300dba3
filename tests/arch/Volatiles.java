import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Reads volatile fields of types that the library's own start-up does not. */
public class Volatiles {
    static volatile double shared = 0.5;
    static volatile float half = 0.5f;
    volatile short small = -2;
    volatile char letter = 'a';
    volatile byte flag = 1;
    long plain = 3;

    char letter() {
        return letter;
    }

    public static void main(String[] arguments) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        long offset = unsafe.objectFieldOffset(Volatiles.class.getDeclaredField("plain"));
        Volatiles object = new Volatiles();
        double sum = 0;
        for (int i = 0; i < 1000; i++) {
            sum += shared + half + object.small + object.letter() + unsafe.getLongVolatile(object, offset);
            if (object.flag != 0) sum++;
        }
        System.out.println(sum);
    }
}
