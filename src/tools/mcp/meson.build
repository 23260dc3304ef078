sources += files(
  'client.c',
  'content.c',
  'headers.c',
  'link.c',
  'link_http.c',
  'link_stdio.c',
  'listing.c',
  'servers.c',
  'wire.c',
)
