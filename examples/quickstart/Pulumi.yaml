name: quickstart
description: A topic, the schema of its records, and a table of rows made from them.
runtime: nodejs
config:
  # A local deployment in this folder. For a real one: pulumi config set laserdata:url https://host:port
  laserdata:url: file://.laserdata
