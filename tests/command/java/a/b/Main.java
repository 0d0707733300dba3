package a.b;

/** Does what its first argument says, or else greets. */
public class Main {
    public static void main(String[] arguments) throws Exception {
        switch (arguments.length == 0 ? "greet" : arguments[0]) {
            case "greet" -> System.out.println(Sibling.greeting());
            case "exit" -> System.exit(Integer.parseInt(arguments[1]));
            case "throw" -> throw new IllegalStateException("as asked");
            case "property" -> System.out.println(System.getProperty(arguments[1]));
            case "loader" -> System.out.println(Main.class.getClassLoader().getName());
            case "assertions" -> System.out.println(Main.class.desiredAssertionStatus());
            case "opened" -> System.out.println(Object.class.getModule().isOpen("java.lang", Main.class.getModule()));
            case "copy" -> System.in.transferTo(System.out);
            default -> System.out.println(String.join("|", arguments));
        }
    }
}
