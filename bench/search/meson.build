executable('bench-search', 'driver.c', dependencies: core, build_by_default: false)
