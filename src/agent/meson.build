sources += files(
  'brief.c',
  'context.c',
  'dictation.c',
  'transcript.c',
  'turn.c',
)
