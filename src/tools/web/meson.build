sources += files(
  'fetch.c',
  'page.c',
  'reach.c',
  'search.c',
)
