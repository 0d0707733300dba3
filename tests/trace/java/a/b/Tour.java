package a.b;

public class Tour {
    int depth = 2;

    static int factorial(int n) {
        return n < 2 ? 1 : n * factorial(n - 1);
    }

    int walk(Object unused, long wide) {
        return factorial(depth);
    }

    public static void main(String[] args) {
        System.out.print("x");
        System.out.println(new Tour().walk(null, 0));
    }
}
