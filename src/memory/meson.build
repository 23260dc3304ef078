sources += files(
  'keywords.c',
  'passages.c',
  'rank.c',
  'terms.c',
)
