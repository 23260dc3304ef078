configure_file(input: 'cadre@.service.in', output: 'cadre@.service',
               configuration: {'program': get_option('prefix') / get_option('bindir') / 'cadre'},
               install_dir: get_option('datadir') / 'systemd' / 'user')
