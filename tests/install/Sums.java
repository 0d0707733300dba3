public class Sums {
    public static int upTo(int last) {
        int sum = 0;
        for (int i = 1; i <= last; i++) sum += i;
        return sum;
    }

    public static void main(String[] arguments) {
        System.out.println(upTo(100) + " on " + System.getProperty("java.vm.name"));
    }
}
