#include "board/remote/packet.h"

#include "base/error.h"
#include "base/hash.h"

enum {
    NONCE_BYTES = crypto_aead_xchacha20poly1305_ietf_NPUBBYTES,
    SEAL_BYTES = NONCE_BYTES + crypto_aead_xchacha20poly1305_ietf_ABYTES,
    SHORTEST_KEY = 32,
};

void packet_clear(Packet *packet)
{
    g_clear_pointer(&packet->head, json_decref);
    g_clear_pointer(&packet->body, g_bytes_unref);
}

/* The head as JSON, a zero byte, and the body. */
GBytes *packet_encode(const Packet *packet)
{
    g_autofree char *head = json_to_text(packet->head);
    GByteArray *bytes = g_byte_array_append(g_byte_array_new(), (guint8 *)head, (guint)strlen(head) + 1);
    if (packet->body && g_bytes_get_size(packet->body))
        g_byte_array_append(bytes, g_bytes_get_data(packet->body, NULL),
                            (guint)g_bytes_get_size(packet->body));
    return g_byte_array_free_to_bytes(bytes);
}

gboolean packet_decode(GBytes *bytes, Packet *packet)
{
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    gsize length = size ? strnlen(data, size) : 0;
    packet->head = length < size ? json_loadb(data, length, 0, NULL) : NULL;
    packet->body = packet->head ? g_bytes_new_from_bytes(bytes, length + 1, size - length - 1) : NULL;
    return packet->head != NULL;
}

static const char *variable_of(const Config *config, const char *setting)
{
    return json_text(json_object_get(config->settings, "queue"), setting);
}

static gboolean read_key(const Config *config, const char *setting, gboolean is_needed, Key *key,
                         GError **error)
{
    const char *name = variable_of(config, setting);
    g_autofree char *text = config_key(config, name);
    *key = (Key){0};
    if (text_is_blank(text) && !is_needed)
        return TRUE;
    if (!text || strlen(text) < SHORTEST_KEY)
        return fail(error, CADRE_ERROR_INPUT,
                    _("[queue] needs %s, with at least %d characters. Make one with `openssl rand -hex 32`, "
                      "and put the line %s=... in private/keys on each machine."),
                    name, SHORTEST_KEY, name);
    g_autofree char *hash = hash_text(text);
    g_autofree char *id = hash_text(hash);
    sodium_hex2bin(key->bytes, sizeof key->bytes, hash, strlen(hash), NULL, NULL, NULL);
    g_strlcpy(key->id, id, sizeof key->id);
    return TRUE;
}

gboolean keys_for_queue(const Config *config, Keys *keys, GError **error)
{
    if (!read_key(config, "key_env", TRUE, &keys->common, error) ||
        !read_key(config, "private_key_env", FALSE, &keys->private, error))
        return FALSE;
    return !g_str_equal(keys->common.id, keys->private.id) ||
           fail(error, CADRE_ERROR_INPUT,
                _("%s must differ from %s, or every worker could read private tasks."),
                variable_of(config, "private_key_env"), variable_of(config, "key_env"));
}

const Key *keys_weakest(const Keys *keys)
{
    return *keys->common.id ? &keys->common : &keys->private;
}

const Key *keys_strongest(const Keys *keys)
{
    return *keys->private.id ? &keys->private : &keys->common;
}

Keys keys_only_strongest(const Keys *keys)
{
    return *keys->private.id ? (Keys){.private = keys->private} : *keys;
}

gboolean keys_allow_private(const Config *config)
{
    g_autofree char *text = config_key(config, variable_of(config, "private_key_env"));
    return !text_is_blank(text);
}

GBytes *packet_seal(const Packet *packet, const Key *key, const char *subject)
{
    g_autoptr(GBytes) plain = packet_encode(packet);
    gsize size = g_bytes_get_size(plain);
    guchar *sealed = g_malloc(size + SEAL_BYTES);
    randombytes_buf(sealed, NONCE_BYTES);
    crypto_aead_xchacha20poly1305_ietf_encrypt(sealed + NONCE_BYTES, NULL, g_bytes_get_data(plain, NULL),
                                               size, (const guchar *)subject, strlen(subject), NULL, sealed,
                                               key->bytes);
    return g_bytes_new_take(sealed, size + SEAL_BYTES);
}

gboolean packet_open(const void *sealed, gsize size, const Key *key, const char *subject, Packet *packet)
{
    if (size <= SEAL_BYTES || !*key->id)
        return FALSE;
    guchar *data = g_malloc(size - SEAL_BYTES);
    g_autoptr(GBytes) plain = g_bytes_new_take(data, size - SEAL_BYTES);
    return crypto_aead_xchacha20poly1305_ietf_decrypt(data, NULL, NULL, (const guchar *)sealed + NONCE_BYTES,
                                                      size - NONCE_BYTES, (const guchar *)subject,
                                                      strlen(subject), sealed, key->bytes) == 0 &&
           packet_decode(plain, packet);
}

char *id_new(void)
{
    guchar random[ID_DIGITS / 2];
    randombytes_buf(random, sizeof random);
    return sodium_bin2hex(g_malloc(ID_DIGITS + 1), ID_DIGITS + 1, random, sizeof random);
}

gboolean id_is_valid(const char *text, gsize digits)
{
    return text && strlen(text) == digits && strspn(text, "0123456789abcdef") == digits;
}
