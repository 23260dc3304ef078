libraries += dependency('libmicrohttpd', version: '>=0.9.74', include_type: 'system')
sources += files(
  'access/account.c',
  'access/accounts.c',
  'access/attempts.c',
  'access/roll.c',
  'access/tokens.c',
  'answer.c',
  'assets.c',
  'description.c',
  'events.c',
  'guard.c',
  'listing.c',
  'metrics.c',
  'reload.c',
  'request.c',
  'router.c',
  'server.c',
  'site.c',
  'steering.c',
)
subdir('api')
