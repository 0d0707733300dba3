import static java.nio.charset.StandardCharsets.*;

import java.util.Arrays;

/** Work that intrinsics do, so that the number of dispatches does not depend on the size. */
public class LongInputs {
    public static void main(String[] args) {
        byte[] bytes = new byte[Integer.parseInt(args[0])];
        Arrays.fill(bytes, (byte) 'a');
        String text = new String(bytes, UTF_8);
        String copy = new String(text.toCharArray());
        System.out.println(Arrays.asList(text.equals(copy), text.compareTo(copy), text.indexOf('b'), text.indexOf("ab"),
            text.hashCode(), (text + '\u20ac').hashCode(), Arrays.hashCode(new short[bytes.length]),
            Arrays.equals(bytes, text.getBytes(UTF_8)), Arrays.equals(bytes, text.getBytes(US_ASCII))));
    }
}
