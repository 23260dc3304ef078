sources += files(
  'casting.c',
  'citing.c',
  'logging.c',
  'preparing.c',
  'searching.c',
  'skills.c',
  'telling.c',
)
