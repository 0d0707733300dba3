import java.util.Arrays;

/** Allocates known objects. Arguments: what to do, and how often. */
public class Allocates {
    static final class Pair implements Cloneable {
        long first;
        long second;

        Pair copy() throws CloneNotSupportedException {
            return (Pair) super.clone();
        }
    }

    static Object sink;

    static void make(String what, int length) throws Exception {
        switch (what) {
            case "instance" -> new Pair();
            case "array" -> sink = new byte[length];
            case "matrix" -> sink = new int[2][3][];
            case "clones" -> sink = new Object[] {new Pair().copy()}.clone();
            case "library" -> sink = Arrays.copyOf(new String[0], 3);
            case "failure" -> {
                try {
                    sink = new int[-length];
                } catch (NegativeArraySizeException e) {
                    sink = null;
                }
            }
            default -> throw new IllegalArgumentException(what);
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = Integer.parseInt(args[1]); i > 0; i--) {
            make(args[0], 9);
        }
    }
}
