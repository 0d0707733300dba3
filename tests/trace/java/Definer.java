import java.nio.charset.StandardCharsets;

/** Defines and runs a class whose method has a hostile name, then tries two that are not classes. */
public class Definer extends ClassLoader {
    public static class Victim {
        public static void xxxxxxxxxxxxxx() {}
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = Definer.class.getResourceAsStream("Definer$Victim.class").readAllBytes();
        // In modified UTF-8, with a lone surrogate. A method's name cannot hold angle brackets, but a class's can.
        String text = new String(bytes, StandardCharsets.ISO_8859_1)
                .replace("xxxxxxxxxxxxxx", "a\"'&\n\u001b(0\u00ed\u00a0\u0080 yz")
                .replace("Definer$Victim", "<b>&\"/<script>");
        bytes = text.getBytes(StandardCharsets.ISO_8859_1);
        new Definer().defineClass(null, bytes, 0, bytes.length).getDeclaredMethods()[0].invoke(null);
        for (int i = 0; i < 2; i++) {
            try {
                new Definer().defineClass("a.Bad", new byte[] {1, 2, (byte) i}, 0, 3);
            } catch (ClassFormatError e) {
                System.out.println("rejected");
            }
        }
    }
}
