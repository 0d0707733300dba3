import codelet.Cost;
import java.io.*;
import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.math.*;
import java.nio.charset.*;
import java.nio.file.*;
import java.text.*;
import java.time.*;
import java.time.format.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.logging.*;
import java.util.regex.*;
import java.util.stream.*;

/** Measures everyday calls of the library. Arguments: how many runs, a seed for their order, and any names to keep. */
public class Everyday {
    interface Call {
        Object call() throws Throwable;
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Tag {
        String value();
    }

    @Tag("point")
    record Point(int x, int y) implements Serializable {}

    enum Colour { RED, GREEN, BLUE }

    public static class Bean {
        public int size = 3;
    }

    static final Map<String, Call> CALLS = new LinkedHashMap<>();
    static Object sink;

    public static int twice(int n) {
        return 2 * n;
    }

    static void addText() {
        CALLS.put("format", () -> String.format("%d items", 3));
        CALLS.put("format-float", () -> String.format("%,.2f %s %x", 12345.678, "a", 255));
        CALLS.put("format-german", () -> String.format(Locale.GERMANY, "%,d", 1234567));
        CALLS.put("double", () -> Double.toString(1.2345e-7) + Double.parseDouble("2.5"));
        CALLS.put("regex", () -> Pattern.compile("(\\w+)@(\\p{L}+)\\.com").matcher("me@site.com").matches());
        CALLS.put("split", () -> "a, b;c".split("[,;]\\s*"));
        CALLS.put("scanner", () -> new Scanner("12 34").nextInt());
        CALLS.put("number", () -> NumberFormat.getInstance().format(1234.5));
        CALLS.put("currency", () -> NumberFormat.getCurrencyInstance(Locale.FRANCE).format(12.5));
        CALLS.put("decimal", () -> new DecimalFormat("#,##0.00").format(1234.5));
        CALLS.put("message", () -> MessageFormat.format("{0} has {1}", "a", 3));
        CALLS.put("collator", () -> Collator.getInstance(Locale.FRENCH).compare("cote", "c\u00f4te"));
        CALLS.put("breaks", () -> BreakIterator.getWordInstance());
        CALLS.put("normalizer", () -> Normalizer.normalize("c\u00f4te", Normalizer.Form.NFD));
        CALLS.put("upper", () -> "stra\u00dfe".toUpperCase(Locale.GERMAN));
        CALLS.put("charset", () -> "text".getBytes("windows-1252"));
        CALLS.put("charset-name", () -> Charset.forName("ISO-8859-15"));
        CALLS.put("locale", () -> Locale.forLanguageTag("pt-BR").getDisplayName());
        CALLS.put("language-tag", () -> Locale.CANADA_FRENCH.toLanguageTag());
        CALLS.put("money", () -> Currency.getInstance("JPY").getSymbol());
        CALLS.put("character-name", () -> Character.getName('a'));
        CALLS.put("base64", () -> Base64.getEncoder().encodeToString(new byte[10]));
        CALLS.put("big-decimal", () -> new BigDecimal("1.5").divide(new BigDecimal(7), 40, RoundingMode.UP).toString());
        CALLS.put("big-integer", () -> BigInteger.TEN.pow(300).toString());
    }

    static void addTime() {
        CALLS.put("zone", () -> Instant.EPOCH.atZone(ZoneId.of("Europe/Paris")).toString());
        CALLS.put("zone-later", () -> LocalDate.of(2040, 7, 1).atStartOfDay(ZoneId.of("America/New_York")));
        CALLS.put("pattern", () -> DateTimeFormatter.ofPattern("EEEE d MMMM yyyy").format(LocalDate.EPOCH));
        CALLS.put("localized", () -> DateTimeFormatter.ofLocalizedDate(FormatStyle.LONG).format(LocalDate.EPOCH));
        CALLS.put("parse-date", () -> LocalDate.parse("2020-02-03"));
        CALLS.put("duration", () -> Duration.parse("PT1H2M"));
        CALLS.put("simple-date", () -> new SimpleDateFormat("yyyy-MM-dd EEE").format(new Date(0)));
        CALLS.put("old-date", () -> new Date(0).toString());
        CALLS.put("calendar", () -> new GregorianCalendar(2020, 1, 1).get(Calendar.DAY_OF_WEEK));
        CALLS.put("time-zone", () -> TimeZone.getTimeZone("Asia/Tokyo").getDisplayName());
    }

    static void addReflection() throws Exception {
        Method method = Everyday.class.getMethod("twice", int.class);
        MethodHandle handle = MethodHandles.lookup().unreflect(method);
        VarHandle size = MethodHandles.lookup().findVarHandle(Bean.class, "size", int.class);
        MethodType type = MethodType.methodType(String.class, int.class);
        CALLS.put("invoke", () -> method.invoke(null, 4));
        CALLS.put("exact", () -> (int) handle.invokeExact(4));
        CALLS.put("inexact", () -> handle.invoke((Object) 4));
        CALLS.put("with-arguments", () -> handle.invokeWithArguments(4));
        CALLS.put("bind", () -> (int) MethodHandles.insertArguments(handle, 0, 4).invokeExact());
        CALLS.put("find", () -> MethodHandles.lookup().findVirtual(String.class, "substring", type));
        CALLS.put("var-handle", () -> size.get(new Bean()));
        CALLS.put("get-method", () -> ArrayDeque.class.getMethod("size"));
        CALLS.put("field", () -> Bean.class.getField("size").get(new Bean()));
        CALLS.put("construct", () -> Bean.class.getConstructor().newInstance());
        CALLS.put("simple-name", () -> Bean.class.getSimpleName());
        CALLS.put("generics", () -> HashMap.class.getGenericSuperclass().toString());
        CALLS.put("for-name", () -> Class.forName("Everyday$Later"));
        CALLS.put("annotation", () -> Point.class.getAnnotation(Tag.class).value());
        CALLS.put("proxy", () -> ((IntSupplier) Proxy.newProxyInstance(Everyday.class.getClassLoader(),
                new Class<?>[] {IntSupplier.class}, (self, called, arguments) -> 1)).getAsInt());
        CALLS.put("record", () -> new Point(1, 2).toString() + new Point(1, 2).hashCode());
        CALLS.put("enum", () -> Colour.valueOf("GREEN"));
        CALLS.put("enum-set", () -> EnumSet.allOf(DayOfWeek.class));
        CALLS.put("enum-map", () -> new EnumMap<>(Colour.class));
        CALLS.put("stack-walk", () -> StackWalker.getInstance().walk(frames -> frames.findFirst()).get().toString());
        CALLS.put("stack-trace", () -> new Exception().getStackTrace());
    }

    static class Later {}

    static void addOthers() {
        CALLS.put("stream", () -> Stream.of("a", "bb", "cc").collect(Collectors.groupingBy(String::length)));
        CALLS.put("sorted", () -> IntStream.of(3, 1, 2).sorted().mapToObj(i -> "n" + i).collect(Collectors.joining()));
        CALLS.put("digest", () -> java.security.MessageDigest.getInstance("SHA-256").digest(new byte[3]));
        CALLS.put("mac", () -> javax.crypto.Mac.getInstance("HmacSHA1"));
        CALLS.put("uuid", () -> UUID.nameUUIDFromBytes(new byte[3]));
        CALLS.put("logger", () -> Logger.getLogger("").isLoggable(Level.FINE));
        CALLS.put("log", () -> {
            Logger.getGlobal().fine("quiet");
            return null;
        });
        CALLS.put("files", () -> Files.exists(Path.of("/")));
        CALLS.put("read", () -> Files.readAllBytes(Path.of("/dev/null")));
        CALLS.put("uri", () -> java.net.URI.create("file:/a/b?c").toURL());
        CALLS.put("encode", () -> java.net.URLEncoder.encode("a b&c", "UTF-8"));
        CALLS.put("random", () -> ThreadLocalRandom.current().nextInt() + Math.random());
        CALLS.put("bundle", () -> ResourceBundle.getBundle("Everyday$Words").getString("a"));
        CALLS.put("serialize", () -> {
            new ObjectOutputStream(new ByteArrayOutputStream()).writeObject(new ArrayList<>(List.of(1, "a")));
            return null;
        });
    }

    public static class Words extends ListResourceBundle {
        @Override
        protected Object[][] getContents() {
            return new Object[][] {{"a", "b"}};
        }
    }

    static long costOf(Call call) {
        return Cost.of(() -> {
            try {
                sink = call.call();
            } catch (Throwable e) {
                throw new IllegalStateException(e);
            }
        });
    }

    public static void main(String[] args) throws Exception {
        addText();
        addTime();
        addReflection();
        addOthers();
        List<String> names = new ArrayList<>(args.length > 2 ? List.of(args).subList(2, args.length) : CALLS.keySet());
        Collections.shuffle(names, new Random(Long.parseLong(args[1])));
        for (String name : names) {
            long first = costOf(CALLS.get(name));
            long least = first;
            long most = first;
            for (int run = 1; run < Integer.parseInt(args[0]); run++) {
                long cost = costOf(CALLS.get(name));
                least = Math.min(least, cost);
                most = Math.max(most, cost);
            }
            String verdict = least > 0 && most <= least * 1.25 + 200 ? "even " : "UNEVEN ";
            System.out.println(verdict + name + ": first " + first + ", " + least + " to " + most);
        }
    }
}
