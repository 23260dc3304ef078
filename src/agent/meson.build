sources += files(
  'brief.c',
  'context.c',
  'transcript.c',
  'turn.c',
)
