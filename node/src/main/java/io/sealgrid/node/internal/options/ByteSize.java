package io.sealgrid.node.internal.options;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A size on the command line. A unit is required: a bare 15 is more likely a slip than 15 bytes. */
public record ByteSize(long bytes) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,6}(?:\\.\\d{1,6})?) ?([KMGT])(IB|B|)");

    /** {@code GiB} and {@code G} are powers of 1024, and {@code GB} is a power of 1000. */
    public static ByteSize parse(String text) {
        Matcher form = FORM.matcher(text.strip().toUpperCase(Locale.ROOT));
        if (!form.matches() || new BigDecimal(form.group(1)).signum() == 0) {
            throw new InvalidInputException(Quoting.quote(text) + " is not a size such as 15GiB or 512MiB");
        }
        BigDecimal base = BigDecimal.valueOf(form.group(3).equals("B") ? 1000 : 1024);
        BigDecimal unit = base.pow("KMGT".indexOf(form.group(2)) + 1);
        return new ByteSize(new BigDecimal(form.group(1)).multiply(unit).longValue());
    }
}
