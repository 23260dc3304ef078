#include "base/hash.h"

#include "base/error.h"
#include "base/files.h"

#include <fcntl.h>
#include <sodium.h>

static void start(crypto_generichash_state *state)
{
    /* This picks the processor's fastest code, and is cheap after the first call. */
    if (sodium_init() < 0)
        g_error("libsodium could not start");
    crypto_generichash_init(state, NULL, 0, crypto_generichash_BYTES);
}

static char *finish(crypto_generichash_state *state)
{
    unsigned char digest[crypto_generichash_BYTES];
    crypto_generichash_final(state, digest, sizeof digest);
    gsize size = 2 * sizeof digest + 1;
    return sodium_bin2hex(g_malloc(size), size, digest, sizeof digest);
}

char *hash_bytes(const void *data, gsize size)
{
    crypto_generichash_state state;
    start(&state);
    crypto_generichash_update(&state, data, size);
    return finish(&state);
}

char *hash_text(const char *text)
{
    return hash_bytes(text, strlen(text));
}

char *hash_file(const char *path, GError **error)
{
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC);
    crypto_generichash_state state;
    start(&state);
    unsigned char block[1 << 16];
    ssize_t size = -1;
    while (fd >= 0 && (size = read(fd, block, sizeof block)) > 0)
        crypto_generichash_update(&state, block, (gsize)size);
    if (size < 0) {
        fail_errno(error, path);
        return NULL;
    }
    return finish(&state);
}
