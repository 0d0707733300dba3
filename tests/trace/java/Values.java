/** Holds a value of each kind at its last step. */
public class Values {
    int[] row = {4, 5};
    Values next;
    static String title = "static";

    static void kinds(boolean yes, char letter, long big, float half, double nan, Object box, Class<?> type) {}

    static void contents(String text, int[] many, Object[] nested) {}

    static void look(Object same) {}

    static int divide(int a, int b) {
        try {
            return a / b;
        } catch (ArithmeticException e) {
            return Integer.parseInt("x");
        }
    }

    public static void main(String[] args) {
        kinds(true, '\n', 1L << 40, 0.5f, Double.NaN, 7, int[].class);
        Object[] nested = {null, "a\"\ud800", null};
        nested[2] = nested;
        contents("x".repeat(100), new int[9], nested);
        Values values = new Values();
        look(values);
        System.gc();
        look(new Object());
        look(values);
        System.out.println(new Object().hashCode());
        try {
            divide(1, 0);
        } catch (NumberFormatException e) {
            return;
        }
    }
}
