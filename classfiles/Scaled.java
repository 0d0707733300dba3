/** The method that the compiler's manual follows. */
public class Scaled {
    int[] values = {1, 2, 3, 4};
    int scale = 3;

    int scale() {
        return scale;
    }

    int total() {
        int sum = 0;
        for (int i = 0; i < values.length; i++) sum += values[i] * scale();
        return sum;
    }

    public static void main(String[] arguments) {
        Scaled scaled = new Scaled();
        int all = 0;
        for (int i = 0; i < 5000; i++) all += scaled.total();
        System.out.println(all);
    }
}
