name: typed-orders
description: A typed stream of orders, whose one definition serves this stack and the application.
runtime: nodejs

# A local deployment in this folder, with nothing to start. A stack's own `laserdata:url` overrides it.
config:
  laserdata:url:
    value: file://.laserdata
