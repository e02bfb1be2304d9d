name: telemetry-python
description: A topic of sensor readings, projected into a table, in Python.
runtime:
  name: python
  options:
    toolchain: pip
    virtualenv: venv

# Where `npm install` puts the plugin.
plugins:
  providers:
    - name: laserdata
      path: node_modules/.bin

# A local deployment in this folder, with nothing to start. A stack's own `laserdata:url` overrides it.
config:
  laserdata:url:
    value: file://.laserdata
