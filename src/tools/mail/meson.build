libraries += dependency('gmime-3.0', include_type: 'system')
sources += files(
  'account.c',
  'compose.c',
  'draft.c',
  'imap.c',
  'list.c',
  'message.c',
  'read.c',
  'seen.c',
)
