import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.*;
import java.util.*;
import java.util.zip.*;
import javax.crypto.*;
import javax.crypto.spec.*;

/** Gives each routine as many bytes as the argument says. The bytecodes that run must hardly depend on that. */
public class LongRuns {
    static void roundTrip(String name, java.security.spec.AlgorithmParameterSpec parameters, byte[] data)
        throws Exception {
        for (int mode : new int[] {Cipher.ENCRYPT_MODE, Cipher.DECRYPT_MODE}) {
            Cipher cipher = Cipher.getInstance(name);
            cipher.init(mode, new SecretKeySpec(new byte[32], name.split("[/-]")[0]), parameters);
            data = cipher.doFinal(data);
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] data = new byte[Integer.parseInt(args[0])];
        Arrays.fill(data, (byte) 77);
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            sum.update(data);
            sum.update(ByteBuffer.allocateDirect(data.length));
        }
        for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256"))
            MessageDigest.getInstance(name).digest(data);
        Base64.getDecoder().decode(Base64.getEncoder().encode(data));
        roundTrip("ChaCha20-Poly1305", new IvParameterSpec(new byte[12]), data);
        BigInteger.TEN.shiftLeft(32 * data.length).shiftLeft(3).shiftRight(5);
        // Each bit of the exponent is a few dozen bytecodes, and a product of 64 digits.
        BigInteger.TEN.modPow(BigInteger.ONE.shiftLeft(data.length / 1024), BigInteger.TEN.pow(616).setBit(0));
        if (args.length == 1) return;
        roundTrip("AES/ECB/NoPadding", null, data);
        roundTrip("AES/CBC/NoPadding", new IvParameterSpec(new byte[16]), data);
        roundTrip("AES/GCM/NoPadding", new GCMParameterSpec(128, new byte[12]), data);
    }
}
