/* What machines say to each other, and how it is sealed. A sealed packet is encrypted, and opens only with
 * the same key and under the same subject, so the broker can neither read, change nor redirect it. */
#pragma once

#include "config/config.h"

#include <sodium.h>

enum {
    MOST_PACKET_BYTES = 64 << 20,
    ID_DIGITS = 32,
};

/* Owns both members. */
typedef struct {
    json_t *head;
    GBytes *body; /* may be NULL in one that is to be sent */
} Packet;

void packet_clear(Packet *packet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Packet, packet_clear)

/* The caller owns the result. */
GBytes *packet_encode(const Packet *packet);
gboolean packet_decode(GBytes *bytes, Packet *packet);

typedef struct {
    guchar bytes[crypto_aead_xchacha20poly1305_ietf_KEYBYTES];
    char id[ID_DIGITS + 1]; /* names it in public; "" for a key that is not set */
} Key;

/* A worker that has the private key speaks under that alone, even of other tasks. So it obeys only a
 * coordinator that has it too, and no other worker can make it give away what it holds. */
typedef struct {
    Key common;
    Key private; /* for private tasks, so only a worker that was given it can take them */
} Keys;

/* Of those that are set, borrowed. */
const Key *keys_weakest(const Keys *keys);
const Key *keys_strongest(const Keys *keys);

Keys keys_only_strongest(const Keys *keys);

gboolean keys_for_queue(const Config *config, Keys *keys, GError **error);

/* Whether the key for private tasks is set. */
gboolean keys_allow_private(const Config *config);

/* The caller owns the result. */
GBytes *packet_seal(const Packet *packet, const Key *key, const char *subject);
gboolean packet_open(const void *sealed, gsize size, const Key *key, const char *subject, Packet *packet);

/* Random hex digits, owned by the caller. */
char *id_new(void);

/* Whether `text`, which may be NULL, is exactly that many hex digits, and so safe in a subject or a path. */
gboolean id_is_valid(const char *text, gsize digits);
