import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.*;
import java.security.spec.*;
import java.util.*;
import java.util.zip.*;
import javax.crypto.*;
import javax.crypto.spec.*;

/** Each routine through the public API, at every length up to beyond its widest step, and at every alignment. */
public class EveryLength {
    static final byte[] DATA = Tally.noise(1 << 13);
    static final int ALIGNMENTS = 64;

    static void checksum(Checksum sum) {
        ByteBuffer direct = ByteBuffer.allocateDirect(DATA.length).put(DATA);
        for (int length = 0; length < 900; length++) {
            for (int offset = length % 8; offset < ALIGNMENTS; offset += 8) {
                sum.update(DATA, offset, length);
                sum.update(length * offset - 300);
                sum.update(direct.limit(offset + length).position(offset));
                Tally.note(sum.getValue());
            }
        }
        // The greatest bytes, for long enough to overflow any sum that is reduced too late.
        sum.update(Tally.ones(300_001));
        for (int i = 0; i < 1000; i++) sum.update(255);
        Tally.note(sum.getValue());
    }

    static void digest(MessageDigest digest) {
        for (int length = 0; length < 450; length++) {
            digest.update(DATA, 0, length % 3 * 7);
            digest.update(DATA, length % ALIGNMENTS, length);
            Tally.note(digest.digest());
        }
    }

    static AlgorithmParameterSpec parameters(String name, byte[] iv) {
        if (name.contains("ECB")) return null;
        if (name.contains("GCM")) return new GCMParameterSpec(128, iv, 0, iv[0] < 0 ? 12 : 16);
        if (name.equals("ChaCha20")) return new ChaCha20ParameterSpec(Arrays.copyOf(iv, 12), -1 - (iv[15] & 31));
        return new IvParameterSpec(iv, 0, name.startsWith("ChaCha20") ? 12 : name.startsWith("DES") ? 8 : 16);
    }

    // In two parts, so that the second starts inside a block. Decryption is in place.
    static void cipher(String name, int step, int longest, int... keySizes) throws Exception {
        Cipher forwards = Cipher.getInstance(name), backwards = Cipher.getInstance(name);
        for (int length = 0, round = 0; length < longest; length += step, round++) {
            Key key = new SecretKeySpec(DATA, round / 8, keySizes[round / 8 % keySizes.length], name.split("[/-]")[0]);
            byte[] iv = Tally.noise(16);
            // Some counters carry out of their lowest 4, 8 or 16 bytes.
            if (name.contains("CTR")) Arrays.fill(iv, 16 - (2 << round % 4), 15, (byte) -1);
            forwards.init(Cipher.ENCRYPT_MODE, key, parameters(name, iv));
            backwards.init(Cipher.DECRYPT_MODE, key, parameters(name, iv));
            if (name.contains("GCM") || name.contains("Poly")) {
                forwards.updateAAD(DATA, 1, round % 37);
                backwards.updateAAD(DATA, 1, round % 37);
            }
            int from = round % ALIGNMENTS, to = round / 3 % ALIGNMENTS,
                first = Math.min(length, round % 3 * Tally.below(70));
            byte[] text = new byte[to + length + 48];
            int size = forwards.update(DATA, from, first, text, to);
            size += forwards.doFinal(DATA, from + first, length - first, text, to + size);
            Tally.note(text);
            size = backwards.doFinal(text, to, size, text, to);
            if (!Arrays.equals(text, to, to + size, DATA, from, from + length)) throw new AssertionError(name + length);
        }
    }

    static void decode(Base64.Decoder decoder, byte[] text, int offset) {
        try {
            byte[] padded = new byte[offset + text.length];
            System.arraycopy(text, 0, padded, offset, text.length);
            Tally.note(decoder.decode(ByteBuffer.wrap(padded, offset, text.length)).array());
        } catch (IllegalArgumentException refusal) {
            Tally.note(refusal);
        }
    }

    static void base64(Base64.Encoder encoder, Base64.Decoder decoder) {
        for (int length = 0; length < 300; length++) {
            byte[] text = encoder.encode(ByteBuffer.wrap(DATA, length % ALIGNMENTS, length)).array();
            Tally.note(text);
            decode(decoder, text, length / 4 % ALIGNMENTS);
        }
        // Every byte value, and every place in a vector.
        for (int i = 0; i < 512; i++) {
            byte[] text = encoder.encode(Arrays.copyOf(DATA, 120));
            text[i % 131] = (byte) i;
            decode(decoder, text, 0);
        }
    }

    // Of exactly that many digits. Some are all ones or mostly zeros, for the longest carries.
    static BigInteger number(int digits) {
        int kind = Tally.below(4);
        byte[] bytes = kind == 0 ? Tally.ones(4 * digits) : kind == 1 ? new byte[4 * digits] : Tally.noise(4 * digits);
        return new BigInteger(1, bytes).setBit(32 * digits - 1 - Tally.below(32));
    }

    static void note(BigInteger number) {
        Tally.note(number.toByteArray());
    }

    static void products() {
        for (int left = 1; left < 80; left++) {
            int step = left < 12 ? 1 : 3;
            for (int right = 1 + left % step; right <= left; right += step) note(number(left).multiply(number(right)));
        }
        for (int digits = 1; digits < 130; digits++) note(number(digits).pow(2));
        for (int digits : new int[] {511, 512, 513, 514, 515, 1023, 1024, 1025, 1600}) {
            for (int other : new int[] {2, 3, 78, 79}) note(number(digits).multiply(number(other)));
        }
    }

    static void quotientsAndShifts() {
        for (int digits = 1; digits < 70; digits++) {
            for (BigInteger part : number(digits + Tally.below(20)).divideAndRemainder(number(digits))) note(part);
            BigInteger value = number(digits);
            for (int bits = digits % 3; bits < 66; bits += 3)
                note(value.shiftLeft(bits).xor(value.negate().shiftRight(bits)));
        }
    }

    static void powers() {
        for (int digits = 1; digits < 100; digits++) note(number(digits).modPow(number(1), number(digits).setBit(0)));
        for (int digits : new int[] {511, 512, 514})
            note(number(digits).modPow(BigInteger.TEN, number(digits).setBit(0)));
    }

    static void curve() throws Exception {
        SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
        random.setSeed(1);
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec("secp256r1"), random);
        KeyAgreement agreement = KeyAgreement.getInstance("ECDH");
        agreement.init(generator.generateKeyPair().getPrivate());
        agreement.doPhase(generator.generateKeyPair().getPublic(), true);
        Tally.note(agreement.generateSecret());
    }

    public static void main(String[] args) throws Exception {
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32()))
            Tally.section(sum.getClass().getSimpleName(), () -> checksum(sum));
        for (String name : "MD2 MD5 SHA-1 SHA-224 SHA-256 SHA-384 SHA-512 SHA3-224 SHA3-256 SHA3-512".split(" "))
            Tally.section(name, () -> digest(MessageDigest.getInstance(name)));
        for (String mode : List.of("ECB", "CBC"))
            Tally.section(mode, () -> cipher("AES/" + mode + "/NoPadding", 16, 1700, 16, 24, 32));
        Tally.section("CTR", () -> cipher("AES/CTR/NoPadding", 1, 1100, 16, 24, 32));
        Tally.section("GCM", () -> cipher("AES/GCM/NoPadding", 7, 2200, 16, 24, 32));
        Tally.section("CFB", () -> cipher("AES/CFB/NoPadding", 5, 200, 16, 24, 32));
        for (String mode : List.of("ECB", "CBC", "CTR"))
            Tally.section("DES " + mode, () -> cipher("DES/" + mode + "/NoPadding", 8, 100, 8));
        Tally.section("ChaCha20", () -> cipher("ChaCha20", 7, 2200, 32));
        Tally.section("Poly1305", () -> cipher("ChaCha20-Poly1305", 1, 560, 32));
        Tally.section("Base64", () -> base64(Base64.getEncoder(), Base64.getDecoder()));
        Tally.section("Base64 for URLs", () -> base64(Base64.getUrlEncoder().withoutPadding(), Base64.getUrlDecoder()));
        Tally.section("Base64 for MIME", () -> base64(Base64.getMimeEncoder(), Base64.getMimeDecoder()));
        Tally.section("products", EveryLength::products);
        Tally.section("quotients and shifts", EveryLength::quotientsAndShifts);
        Tally.section("powers", EveryLength::powers);
        Tally.section("P-256", EveryLength::curve);
    }
}
