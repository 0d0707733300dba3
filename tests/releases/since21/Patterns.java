import java.util.*;

/** The bootstrap methods behind pattern switches. */
public class Patterns extends Show {
    sealed interface Shape permits Circle, Pair, Dot {}
    record Circle(double radius) implements Shape {}
    record Pair(Shape left, Shape right) implements Shape {}
    enum Dot implements Shape { SMALL, LARGE }
    record Faulty(int part) {
        public int part() {
            throw new ArithmeticException();
        }
    }

    static String describe(Shape shape) {
        return switch (shape) {
            case null -> "nothing";
            case Circle(double radius) when radius > 1 -> "wide " + radius;
            case Circle circle -> "narrow " + circle;
            case Pair(Circle left, var right) -> "circle and " + describe(right);
            case Pair pair -> "pair";
            case Dot.SMALL -> "small";
            case Dot dot -> switch (dot) {
                case SMALL -> "unreachable";
                case Dot other when other.ordinal() > 5 -> "unknown";
                case Dot other -> other.name();
            };
        };
    }

    static Object classify(Object value) {
        return switch (value) {
            case Integer number when number < 0 -> "negative";
            case Number number -> number.longValue();
            case int[] array -> array.length;
            case Faulty(int part) -> part;
            case CharSequence text -> text.length();
            default -> "other";
        };
    }

    public static void main(String[] args) {
        for (Shape shape : Arrays.asList(null, new Circle(2), new Circle(1), new Pair(new Circle(1), Dot.LARGE),
                new Pair(null, null), Dot.SMALL)) {
            show("shape", () -> describe(shape));
        }
        for (Object value : Arrays.asList(-1, 2, 3.5, new int[4], "text", new Faulty(0), List.of(), null)) {
            show("value", () -> classify(value));
        }
    }
}
