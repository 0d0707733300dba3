import java.io.IOException;

/** Adds up the bytes of standard input, which it reads unbuffered. */
public class Sums {
    static void seen(int sum) {
        System.out.println("sum " + sum);
    }

    public static void main(String[] args) throws IOException {
        var input = new java.io.FileInputStream(java.io.FileDescriptor.in);
        byte[] one = new byte[1];
        for (int sum = 0; input.read(one) > 0;) {
            seen(sum += one[0] - '0');
        }
    }
}
