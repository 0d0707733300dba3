// Searching, comparing, hashing, copying and coding at every length up to two of the widest vectors, and at some longer
// ones, with the one unit that matters at every place. Starts vary, and so do the arrays' addresses.
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.util.Arrays;

public class StringRoutines {
    enum Subject { SEARCH, COMPARE, HASH, COPY, CODING, ARRAYS }

    // The halves of the chars are bytes that are searched for too, and so are the bytes of an array's header.
    static final String LATIN1 = "ab\u0001c\u00e9", ASCII = "abc d", UTF16 = "ab\u2361c\u6100";
    static final CharsetEncoder[] ENCODERS = {US_ASCII.newEncoder(), ISO_8859_1.newEncoder()};
    static final CharsetDecoder DECODER = UTF_8.newDecoder();
    static final long[] digests = new long[Subject.values().length];
    static int subject;

    static void about(Subject next) { subject = next.ordinal(); }
    static void note(int value) { digests[subject] = digests[subject] * 1000003 + value; }
    static void note(boolean value) { note(value ? 1 : 2); }
    // The hashes are checked on their own.
    static void note(String text) { note(text.hashCode()); note(text.length()); }
    static void note(byte[] bytes) { note(Arrays.hashCode(bytes)); }
    static void note(char[] chars) { note(Arrays.hashCode(chars)); }

    static char[] repeated(String alphabet, int length) { return Arrays.copyOf(alphabet.repeat(length / 5 + 1).toCharArray(), length); }

    static void search(String text, char odd, int place) {
        about(Subject.SEARCH);
        int start = (text.length() + place) % 9;
        for (int from : new int[] {start, place, place + 1}) {
            note(text.indexOf(odd, from));
            note(text.lastIndexOf(odd, text.length() - from));
        }
        note(text.indexOf(0));
        note(text.lastIndexOf(0));
        note(text.lastIndexOf(odd, place - 1));
        for (int size : new int[] {1 + start % 3, 4 + start * start}) {
            String pattern = text.substring(Math.max(0, place - size / 2), Math.min(text.length(), place + (size + 1) / 2));
            note(text.indexOf(pattern, start));
            note(text.lastIndexOf(pattern, text.length() - start));
        }
    }

    static void compare(String text, String plain, int place) {
        about(Subject.COMPARE);
        int start = place % 7;
        note(text.equals(plain));
        note(text.compareTo(plain));
        note(plain.compareTo(text));
        note(text.compareTo(plain.substring(0, place)));
        note(text.startsWith(plain.substring(start), start));
        note(text.startsWith(plain.substring(start, place), start));
        note(text.regionMatches(start, plain, start, place - start + (place & 1)));
        note(plain.contentEquals(new StringBuilder(text)));
        note(new StringBuilder(text).compareTo(new StringBuilder(plain)));
    }

    static void code(String text, char[] chars, int place) {
        about(Subject.CODING);
        int start = place % 5;
        byte[] bytes = text.getBytes(UTF_8);
        note(bytes);
        note(text.getBytes(ISO_8859_1));
        note(new String(bytes, start, bytes.length - start, UTF_8));
        ByteBuffer encoded = ByteBuffer.allocate(chars.length + 9).position(place % 3);
        ENCODERS[place & 1].reset().encode(CharBuffer.wrap(chars, start, chars.length - start), encoded, true);
        note(encoded.array());
        CharBuffer decoded = CharBuffer.allocate(chars.length + 9).position(start);
        DECODER.reset().decode(ByteBuffer.wrap(bytes), decoded, true);
        note(decoded.array());
    }

    static void withOddUnit(String alphabet, char odd, int length, int stride) {
        char[] chars = repeated(alphabet, length);
        String plain = new String(chars);
        for (int place = length - 1; place >= 0; place -= stride) {
            char usual = chars[place];
            chars[place] = odd;
            String text = new String(chars);
            search(text, odd, place);
            compare(text, plain, place);
            if (alphabet == ASCII) code(text, chars, place);
            chars[place] = usual;
        }
    }

    static void whole(String alphabet, int length) {
        char[] chars = repeated(alphabet, length);
        String text = new String(chars);
        about(Subject.HASH);
        note(text);
        about(Subject.COMPARE);
        note(text.equals(new String(chars)));
        note(text.compareTo(new String(chars)));
        about(Subject.COPY);
        for (int start = 0; start <= Math.min(length, 3); start++) {
            char[] target = new char[length + 9];
            text.getChars(start, length, target, start * start);
            note(target);
            note(new StringBuilder("\u20ac".repeat(start + 1)).append(text).append(chars, start, length - start).toString());
            note(text.substring(start));
        }
    }

    static void arrays(int length, int stride) {
        about(Subject.ARRAYS);
        byte[] bytes = new byte[length];
        char[] chars = new char[length];
        short[] shorts = new short[length];
        int[] ints = new int[length];
        long[] longs = new long[length];
        for (int start = Math.min(length, 3); start >= 0; start--) {
            int end = length - Math.min(length - start, start % 2);
            long value = 0x9e3779b97f4a7c15L * (length + start);
            Arrays.fill(bytes, start, end, (byte) value);
            Arrays.fill(chars, start, end, (char) value);
            Arrays.fill(shorts, start, end, (short) value);
            Arrays.fill(ints, start, end, (int) value);
            Arrays.fill(longs, start, end, value);
            note(bytes);
            note(chars);
            note(Arrays.hashCode(shorts) + Arrays.hashCode(ints) + Arrays.hashCode(longs));
        }
        byte[] otherBytes = bytes.clone();
        char[] otherChars = chars.clone();
        short[] otherShorts = shorts.clone();
        int[] otherInts = ints.clone();
        long[] otherLongs = longs.clone();
        note(Arrays.equals(bytes, Arrays.copyOf(bytes, length + 1)));
        for (int place = length; place >= 0; place -= stride) {
            if (place < length) {
                otherBytes[place] ^= 0x80;
                otherChars[place] ^= 1 << place % 16;
                otherShorts[place] ^= 1 << place % 16;
                otherInts[place] ^= 1 << place;
                otherLongs[place] ^= 1L << place;
            }
            int start = place % 5;
            note(Arrays.mismatch(bytes, start, length, otherBytes, start, length));
            note(Arrays.mismatch(chars, otherChars));
            note(Arrays.compare(ints, otherInts));
            note(Arrays.mismatch(longs, otherLongs));
            for (boolean same : new boolean[] {Arrays.equals(bytes, otherBytes), Arrays.equals(chars, otherChars),
                     Arrays.equals(shorts, otherShorts), Arrays.equals(ints, otherInts), Arrays.equals(longs, otherLongs)}) note(same);
        }
    }

    // Every sequence of bytes, and of chars, that lie at the edges of UTF-8's rules.
    static void edgesOfUtf8() {
        about(Subject.CODING);
        int[] firsts = {0x7f, 0x80, 0xbf, 0xc1, 0xc2, 0xdf, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xf5, 0xf8, 0xff};
        int[] others = {0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0};
        for (int first : firsts) {
            for (int i = 0; i < 8 * 8 * 8; i++) {
                byte[] bytes = {(byte) 0xc4, (byte) 0x80, (byte) first, (byte) others[i % 8], (byte) others[i / 8 % 8], (byte) others[i / 64]};
                for (int length = 3; length <= 6; length++) if (i < 1 << 3 * (length - 3)) note(new String(bytes, 0, length, UTF_8));
            }
        }
        String edges = "\u007f\u0080\u07ff\u0800\ud7ff\ud800\udbff\udc00\udfff\ue000\uffff";
        for (char first : edges.toCharArray()) {
            for (char second : edges.toCharArray()) {
                String pair = new String(new char[] {'\u0100', first, second});
                note(pair.getBytes(UTF_8));
                note(new String(pair.repeat(90).getBytes(UTF_8), UTF_8));
            }
        }
    }

    // Nearly every place is a near match, and the search has to change its method.
    static void nearMatches() {
        about(Subject.SEARCH);
        for (String unit : new String[] {"a", "\u20ac"}) {
            String run = unit.repeat(1500), pattern = unit.repeat(150).concat("b").concat(unit);
            for (String text : new String[] {run, run.concat(pattern).concat(run)}) {
                note(text.indexOf(pattern, 3));
                note(text.lastIndexOf(pattern));
            }
        }
    }

    public static void main(String[] args) {
        for (int length = 0; length < 9000; length += length < 132 ? 1 : length * 2 / 3) {
            int stride = length < 72 ? 1 : length < 132 ? 5 : length / 7;
            withOddUnit(LATIN1, '#', length, stride);
            withOddUnit(UTF16, '#', length, stride);
            withOddUnit(ASCII, length % 2 == 0 ? '\u00ff' : '\u0100', length, stride);
            whole(LATIN1, length);
            whole(UTF16, length);
            arrays(length, stride);
        }
        edgesOfUtf8();
        nearMatches();
        for (Subject each : Subject.values()) System.out.println(each.name().concat(" ").concat(Long.toString(digests[each.ordinal()])));
    }
}
