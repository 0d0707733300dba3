/** docs/walks.md follows the call in {@code twice}. */
public class Shapes {
    int side = 3;

    int area(int scale) {
        return side * side * scale;
    }

    static int twice(Shapes shape) {
        return shape.area(2) + 1;
    }

    public static void main(String[] args) {
        System.out.println(twice(new Shapes()));
    }
}
