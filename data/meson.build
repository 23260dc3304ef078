share = get_option('datadir')

configure_file(input: 'cadre@.service.in', output: 'cadre@.service',
               configuration: {'program': get_option('prefix') / get_option('bindir') / 'cadre'},
               install_dir: share / 'systemd/user')

manual = custom_target('manual', output: 'cadre.1', command: [cadre, '--manual'], capture: true,
                       install: true, install_dir: get_option('mandir') / 'man1')

# Debian's zsh looks in site-functions only outside /usr.
zsh_folder = get_option('prefix') == '/usr' and import('fs').exists('/etc/debian_version') ? 'vendor-completions' : 'site-functions'
install_data('completions/cadre.bash', rename: 'cadre', install_dir: share / 'bash-completion/completions')
install_data('completions/cadre.zsh', rename: '_cadre', install_dir: share / 'zsh' / zsh_folder)
install_data('completions/cadre.fish', install_dir: share / 'fish/vendor_completions.d')

root = meson.project_source_root()
install_subdir(root / 'examples', install_dir: share / 'cadre', exclude_directories: 'workflows/__pycache__')
install_subdir(root / 'docs', install_dir: share / 'doc/cadre')
install_data(root / 'README.md', root / 'README.zh.md', root / 'CHANGELOG.md', install_dir: share / 'doc/cadre')
