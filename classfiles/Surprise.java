/** The program of the walk through a deoptimisation. */
public class Surprise {
    static int clamp(int value) {
        return value < 0 ? 0 : value;
    }

    static int score(int base, int bonus) {
        return base + clamp(bonus);
    }

    public static void main(String[] arguments) {
        for (int i = 0; i < 5_000; i++) score(i, 1);
        System.out.println(score(40, -2));
        for (int i = 0; i < 5_000; i++) score(i, -1);
    }
}
