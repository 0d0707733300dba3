import java.util.Random;

/** Sorts as many random numbers as its argument says, by insertion. */
public class Sorter {
    static void sort(int[] values) {
        for (int i = 1; i < values.length; i++) {
            for (int j = i; j > 0 && values[j] < values[j - 1]; j--) {
                int smaller = values[j];
                values[j] = values[j - 1];
                values[j - 1] = smaller;
            }
        }
    }

    public static void main(String[] arguments) {
        sort(new Random(1).ints(Integer.parseInt(arguments[0])).toArray());
    }
}
