/* Runs zlib by commands on standard input, one a line, each with four numbers:
 *
 *   data KIND SIZE SEED 0                  make the input: 0 words, 1 runs, 2 noise, 3 a wave
 *   pack LEVEL WINDOW STRATEGY STEP        deflate and inflate it, STEP bytes at a time
 *   damage OFFSET MASK WINDOW 0            flip bits of what was packed last, and inflate that
 *   sums SPLIT 0 0 0                       checksums of the whole, and of two parts combined
 *   file LEVEL OFFSET 0 0                  write a .gz file, and read it from OFFSET on
 */
#include <stdio.h>
#include <string.h>

#include "zlib.h"

#define MOST 400000

static unsigned char data[MOST], packed[2 * MOST], unpacked[MOST + 1];
static unsigned size, packed_size, state;

static unsigned draw(unsigned limit) {
    state = state * 1664525u + 1013904223u;
    return (state >> 8) % limit;
}

static void make_data(int kind, unsigned wanted, unsigned seed) {
    static const char *words[] = {"lance ", "the ", "herald ", "tilt", "shield, ", "rode\n", "of "};
    state = seed;
    for (size = 0; size < wanted && size < MOST - 300;) {
        if (kind == 0) {
            size += sprintf((char *)data + size, "%s", words[draw(1 + draw(7))]);
        } else if (kind == 1) {
            unsigned length = 1 + draw(290);
            memset(data + size, draw(256), length);
            size += length;
        } else {
            data[size] = kind == 2 ? draw(256) : size % 700 / 6 + draw(3);
            size++;
        }
    }
    printf("data: %u bytes\n", size);
}

static unsigned least(unsigned long a, unsigned long b) { return a < b ? a : b; }

static void unpack(int window, unsigned step) {
    z_stream stream = {.next_in = packed, .next_out = unpacked};
    int status = inflateInit2(&stream, window);
    while (status == Z_OK) {
        stream.avail_in = least(step, packed_size - stream.total_in);
        stream.avail_out = least(3 * step, sizeof unpacked - stream.total_out);
        status = inflate(&stream, Z_NO_FLUSH);
    }
    int same = stream.total_out == size && !memcmp(data, unpacked, size);
    printf("inflate: status %d (%s), %lu bytes, %s\n", status, stream.msg ? stream.msg : "-",
           stream.total_out, same ? "the same" : "different");
    inflateEnd(&stream);
}

static void pack(int level, int window, int strategy, unsigned step) {
    z_stream stream = {.next_in = data, .next_out = packed};
    int status = deflateInit2(&stream, level, Z_DEFLATED, window, 8, strategy);
    while (status == Z_OK) {
        stream.avail_in = least(step, size - stream.total_in);
        stream.avail_out = least(step, sizeof packed - stream.total_out);
        int last = stream.total_in + stream.avail_in == size;
        status = deflate(&stream, last ? Z_FINISH : Z_NO_FLUSH);
    }
    packed_size = stream.total_out;
    printf("deflate: status %d, %u bytes, crc %08lx\n", status, packed_size,
           crc32(0, packed, packed_size));
    deflateEnd(&stream);
    unpack(window, step);
}

static void damage(unsigned offset, int mask, int window) {
    packed[offset] ^= mask;
    unpack(window, 4096);
    packed[offset] ^= mask;
}

static void sums(unsigned split) {
    unsigned rest = size - split;
    unsigned long front = crc32(0, data, split), back = crc32(0, data + split, rest);
    printf("crc %08lx %08lx, ", crc32(0, data, size), crc32_combine(front, back, rest));
    front = adler32(1, data, split), back = adler32(1, data + split, rest);
    printf("adler %08lx %08lx\n", adler32(1, data, size), adler32_combine(front, back, rest));
}

static void file(int level, long offset) {
    char mode[] = {'w', 'b', '0' + level, 0}, heading[80] = "";
    gzFile gz = gzopen("work.gz", mode);
    gzprintf(gz, "%u bytes at level %d, %.3f KiB\n", size, level, size / 1024.0);
    gzwrite(gz, data, size);
    gzclose(gz);
    gz = gzopen("work.gz", "rb");
    gzgets(gz, heading, sizeof heading);
    gzseek(gz, offset, SEEK_CUR);
    int first = gzgetc(gz), count = gzread(gz, unpacked, sizeof unpacked);
    printf("%sread %d and %d more, crc %08lx, from %ld bytes\n", heading, first, count,
           crc32(0, unpacked, count), (long)gzoffset(gz));
    gzclose(gz);
}

int main(void) {
    char command[16];
    int a, b, c, d;
    while (scanf("%15s %d %d %d %d", command, &a, &b, &c, &d) == 5) {
        if (!strcmp(command, "data"))
            make_data(a, b, c);
        else if (!strcmp(command, "pack"))
            pack(a, b, c, d);
        else if (!strcmp(command, "damage"))
            damage(a, b, c);
        else if (!strcmp(command, "sums"))
            sums(a);
        else if (!strcmp(command, "file"))
            file(a, b);
        else
            return 2;
    }
    return 0;
}
